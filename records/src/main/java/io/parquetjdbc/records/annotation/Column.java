package io.parquetjdbc.records.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Overrides the name or the stored type of a record component's column. The precision and the scale apply to writing, and
 * also to the elements of a collection and the values of a map.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Column {
    /** The name of the column or struct field. The default is the component's name. */
    String name() default "";

    /** The number of digits of a {@code BigDecimal} or {@code BigInteger}. The default is 38. */
    int precision() default -1;

    /** The number of fractional digits of a {@code BigDecimal}, or of a timestamp's seconds (3, 6 or 9). The default is 9. */
    int scale() default -1;
}
