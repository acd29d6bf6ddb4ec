/** The explorer's screens. Each maps the results of the inspection functions to a listing, and has no state. */
@Internal
@NullMarked
package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
