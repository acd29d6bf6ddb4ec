package io.parquetjdbc.expression.function;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Maps the name of each function and operator to its {@link FunctionGroup}. The index is one string constant that is
 * searched without parsing, so it needs no initialization and loads no class.
 */
final class FunctionIndex {
    private static final String PACKAGE_PREFIX = "io.parquetjdbc.expression.function.";

    /**
     * Each group's class, relative to this package and followed by a colon, and then its names on indented lines. A
     * backtick stands for a space in a name.
     */
    private static final String INDEX = """
            ArithmeticFunctions:
              % * + - /
            ConditionalFunctions:
              and between`symmetric coalesce current_user error if ifnull iif is`false is`not`false is`not`null is`not`true
              is`null is`true not nullif nvl only`row or pg_typeof session_user typeof user version
            UtilityFunctions:
              cast_to_type ilike_escape like_escape not_ilike_escape not_like_escape num_nonnulls num_nulls
            aggregate.BasicAggregateFunctions:
              any_value approx_count_distinct arbitrary arg_max arg_max_null arg_max_nulls_last arg_min arg_min_null
              arg_min_nulls_last argmax argmin array_agg avg bit_and bit_or bit_xor bool_and bool_or count count_if
              count_star countif every first group_concat last list listagg map_agg max max_by mean min min_by product
              string_agg sum
            aggregate.HolisticAggregateFunctions:
              entropy favg fsum histogram histogram_exact kahan_sum kurtosis kurtosis_pop mad mode skewness sumkahan
            aggregate.QuantileFunctions:
              approx_percentile approx_quantile median percentile_cont percentile_disc quantile quantile_cont
              quantile_disc reservoir_quantile
            aggregate.StatisticalAggregateFunctions:
              corr covar_pop covar_samp geomean geometric_mean regr_avgx regr_avgy regr_count regr_intercept regr_r2
              regr_slope regr_sxx regr_sxy regr_syy sem stddev stddev_pop stddev_samp var_pop var_samp variance wavg
              weighted_avg
            aggregate.TopValuesFunctions:
              approx_top_k
            binary.EncodingFunctions:
              base64 bin convert_from convert_to decode encode from_base64 from_binary from_hex get_byte hex to_base
              to_base64 to_bin to_binary to_hex to_oct unbin unhex
            binary.HashFunctions:
              crc32 gen_random_uuid hash md5 sha1 sha224 sha256 sha384 sha512 uuid uuid_extract_timestamp
              uuid_extract_version uuidv4 uuidv7
            comparison.ComparisonFunctions:
              < <= <> = > >= between greatest in is`distinct`from is`not`distinct`from least
            datetime.DateTimeArithmeticFunctions:
              age date date_add date_subtract dateadd epoch epoch_ms epoch_ns epoch_us timestampadd timezone
            datetime.DateTimeConstructors:
              make_date make_time make_timestamp make_timestamp_ms make_timestamp_ns make_timestamptz
            datetime.DateTimeFormatFunctions:
              strftime strptime to_char to_date to_timestamp try_strptime
            datetime.DateTimeFunctions:
              century curdate current_date current_localtime current_localtimestamp current_time current_timestamp
              curtime date_part date_trunc datepart datetrunc day dayofmonth dayofweek dayofyear decade
              get_current_time get_current_timestamp hour isodow isoyear localtime localtimestamp microsecond
              millennium millisecond minute month nanosecond now quarter second statement_timestamp today
              transaction_timestamp week weekday weekofyear year
            datetime.DerivedFieldFunctions:
              dayname days_in_month era julian last_day monthname timezone_hour timezone_minute yearweek
            datetime.IntervalFunctions:
              ago justify_days justify_hours justify_interval make_interval normalized_interval to_centuries to_days
              to_decades to_hours to_microseconds to_millennia to_milliseconds to_minutes to_months to_quarters
              to_seconds to_weeks to_years
            datetime.TimeBucketFunctions:
              date_bin time_bucket
            datetime.TimeDifferences:
              date_diff date_sub datediff datesub timestampdiff
            json.JsonAggregates:
              json_agg json_arrayagg json_group_array json_group_object json_group_structure json_object_agg
              json_objectagg json_objectagg`absent`on`null jsonb_agg jsonb_object_agg
            json.JsonConstructors:
              array_to_json from_json from_json_strict json json_array json_array`absent`on`null json_build_array
              json_build_object json_object json_object`absent`on`null
              json_quote json_transform json_transform_strict jsonb_build_array jsonb_build_object
              parse_json row_to_json to_json to_jsonb
            json.JsonLookupFunctions:
              #> #>> -> ->> json_array_length json_exists json_extract json_extract_path json_extract_path_text
              json_extract_string json_keys json_object_keys json_query json_type json_typeof json_valid json_value
              json`subscript jsonb_array_length jsonb_extract_path jsonb_extract_path_text jsonb_path_exists
              jsonb_path_query jsonb_path_query_array jsonb_path_query_first jsonb_typeof variant_typeof
            json.JsonRowFunctions:
              json_array_elements json_array_elements_text json_each json_each_text json_tree jsonb_array_elements
              jsonb_array_elements_text jsonb_each jsonb_each_text jsonb_object_keys
            json.JsonStandardFunctions:
              sql/json`query sql/json`query`matches sql/json`value sql/json`value`matches
            json.JsonTreeFunctions:
              json_contains json_includes json_insert json_merge_patch json_pretty json_remove json_replace json_set
              json_strip_nulls json_structure json`|| jsonb_delete_path jsonb_exists jsonb_exists_all jsonb_exists_any
              jsonb_insert jsonb_pretty jsonb_set jsonb_strip_nulls jsonb`-
            lambda.LambdaFunctions:
              apply array_apply array_filter array_reduce array_transform filter list_apply list_filter list_reduce
              list_transform reduce transform
            list.ArrayDimensionFunctions:
              array_dims array_lower array_ndims array_upper
            list.BinFunctions:
              equi_width_bins
            list.ListAggregateFunctions:
              aggregate array_aggr array_aggregate array_max array_min list_aggr list_aggregate list_any_value
              list_approx_count_distinct list_avg list_bit_and list_bit_or list_bit_xor list_bool_and list_bool_or
              list_count list_entropy list_first list_histogram list_kurtosis list_kurtosis_pop list_last list_mad
              list_max list_median list_min list_mode list_product list_sem list_skewness list_stddev_pop
              list_stddev_samp list_string_agg list_sum list_var_pop list_var_samp
            list.ListConcatenationFunctions:
              array_append array_cat array_concat array_fill array_prepend array_push_back array_push_front
              array_replace array_resize array_zip flatten list_append list_cat list_concat list_prepend list_resize
              list_zip
            list.ListFunctions:
              <`any <=`any <>`any =`any >`any >=`any array_contains array_has array_indexof array_join array_length
              array_position array_to_string array_value cardinality list_contains list_has list_indexof list_pack
              list_position list_value list`scatter
            list.ListSetFunctions:
              array_distinct array_has_all array_has_any array_intersect array_positions array_remove array_unique
              list_distinct list_has_all list_has_any list_intersect list_unique
            list.ListSliceFunctions:
              array_pop_back array_pop_front array_reverse array_select array_slice array_where list_reverse
              list_select list_slice list_where trim_array
            list.ListSortFunctions:
              array_grade_up array_reverse_sort array_sort grade_up list_grade_up list_reverse_sort list_sort
            list.SeriesFunctions:
              generate_series range
            list.VectorDistanceFunctions:
              array_cosine_distance array_cosine_similarity array_cross_product array_distance array_dot_product
              array_inner_product array_negative_dot_product array_negative_inner_product list_cosine_distance
              list_cosine_similarity list_distance list_dot_product list_inner_product list_negative_dot_product
              list_negative_inner_product
            math.MathFunctions:
              & << >> ^ abs acos asin atan bit_count cbrt ceil ceiling cos cosh cot degrees div exp factorial floor gcd
              greatest_common_divisor isfinite isinf isnan lcm least_common_multiple ln log log10 log2 mod pi pow power
              radians rand random round round_even roundbankers sign sin sinh sqrt tan tanh trunc truncate xor |
            math.NumberFunctions:
              add atan2 divide even fdiv fmod multiply nextafter signbit subtract to_number width_bucket
            math.SpecialFunctions:
              acosh asinh atanh binom gamma lgamma
            nested.MapFunctions:
              map map_concat map_contains map_contains_entry map_contains_value map_entries map_extract
              map_extract_value map_from_entries map_keys map_values switch
            nested.NestedTypeFunctions:
              array_extract element_at list_element list_extract named_struct row struct_extract struct_extract_at
            nested.StructFunctions:
              struct_concat struct_contains struct_has struct_indexof struct_insert struct_keys struct_position
              struct_update struct_values
            operator.ContainmentOperators:
              && <-> <=> <@ @> in`list
            operator.JsonPredicates:
              is`json`array is`json`object is`json`scalar is`json`value is`not`json`array is`not`json`object
              is`not`json`scalar is`not`json`value
            operator.SymbolicOperators:
              !~~ !~~* # #- ?? ??& ??| ^@ bitwise`not glob ~~ ~~* ~~~
            operator.TemporalOperators:
              ceil`to overlaps periods`overlap round`seconds
            operator.TryFunction:
              try
            regex.RegexFunctions:
              !~ !~* regexp_extract regexp_extract_all regexp_full_match regexp_like regexp_match regexp_matches
              regexp_replace regexp_split_to_array similar`to str_split_regex string_split_regex ~ ~*
            regex.RegexOccurrenceFunctions:
              regexp_count regexp_escape regexp_instr regexp_substr
            text.FormatFunctions:
              bar format format_bytes formatreadabledecimalsize formatreadablesize pg_size_pretty printf quote_ident
              quote_literal quote_nullable
            text.LikeFunctions:
              ilike like
            text.OpenCliFunctions:
              convert`to`interval difference octet`position seeded`random soundex
            text.PathFunctions:
              parse_dirname parse_dirpath parse_filename parse_path url_decode url_encode
            text.SimilarityFunctions:
              damerau_levenshtein editdist3 hamming jaccard jaro_similarity jaro_winkler_similarity levenshtein
              mismatches similarity
            text.StringFunctions:
              bit_length btrim char_length character_length concat contains ends_with lcase len length lower ltrim
              octet_length prefix rtrim starts_with strlen substr substring suffix trim ucase upper ||
            text.StringPaddingFunctions:
              concat_ws left lpad overlay repeat right rpad space
            text.StringSearchFunctions:
              instr locate replace split split_part str_split string_split string_to_array strpos
            text.StringTransformFunctions:
              ascii char chr initcap ord reverse translate unicode
            text.UnicodeFunctions:
              left_grapheme length_grapheme nfc_normalize normalize right_grapheme strip_accents substring_grapheme
            window.FillFunction:
              fill
            window.WindowFunctions:
              cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank rank_dense
              row_number
            """;

    private FunctionIndex() {}

    /** Returns the class name of the group that defines {@code name}, or null if there is none. */
    static @Nullable String findGroup(String name) {
        String token = name.replace(' ', '`');
        int nameIndex = INDEX.indexOf(" " + token + " ");
        if (nameIndex < 0) {
            nameIndex = INDEX.indexOf(" " + token + "\n");
        }
        if (nameIndex < 0) {
            return null;
        }
        int colonIndex = INDEX.lastIndexOf(":\n", nameIndex);
        return PACKAGE_PREFIX + INDEX.substring(INDEX.lastIndexOf('\n', colonIndex) + 1, colonIndex);
    }

    /** Returns the names that each group defines, by the group's class name. */
    static Map<String, List<String>> getNamesByGroup() {
        Map<String, List<String>> namesByGroup = new LinkedHashMap<>();
        List<String> names = new ArrayList<>();
        for (String line : INDEX.lines().toList()) {
            if (line.endsWith(":")) {
                names = new ArrayList<>();
                namesByGroup.put(PACKAGE_PREFIX + line.substring(0, line.length() - 1), names);
            } else {
                for (String token : line.strip().split(" ", -1)) {
                    names.add(token.replace('`', ' '));
                }
            }
        }
        return namesByGroup;
    }
}
