<DQID> TOKEN :
{
    < BACKTICKED_IDENTIFIER: "`" ( ~["`", "\n", "\r"] | "``" )+ "`" >
|   < DOLLAR_QUOTED: "$$" ( ~["$"] | "$" ~["$"] )* "$$" >
|   < GROUPED_NUMBER: <GROUPED_DIGITS> ( "." ( <GROUPED_DIGITS> )? )? ( ["e", "E"] ( ["+", "-"] )? <GROUPED_DIGITS> )? >
|   < #GROUPED_DIGITS: ( ["0"-"9"] )+ ( "_" ( ["0"-"9"] )+ )* >
    // A number that runs into a name, as 0x1F does, would otherwise be read as 0 with an alias.
|   < NUMBER_AND_NAME: ( ["0"-"9"] )+ ["a"-"d", "f"-"z", "A"-"D", "F"-"Z", "_"] ( ["a"-"z", "A"-"Z", "0"-"9", "_"] )* >
<#noparse>
|   < INFIX: "//" | "**" | ">>" | "^@" | "->>" | "#>" | "#>>" | "@>" | "<@" | "&&" | "<->" | "<=>"
        | "~*" | "!~" | "!~*" | "~~" | "!~~" | "~~*" | "!~~*" | "~~~" | "#-" | "??" | "??|" | "??&" >
</#noparse>
|   < AT_SIGN: "@" >
|   < EXCLAMATION_MARK: "!" >
|   < NUMBER_SIGN: "#" >
|   < TILDE: "~" >
}

// Never read from text: KeywordClassifier and DialectKeywords assign these kinds from a token's context.
<NEVER> TOKEN :
{
    < ANTI: "ANTI" >
|   < GLOB: "GLOB" >
|   < IMPLICIT_SELECT: "FROM" | "TABLE" >
|   < IN_LIST: "IN list" >
|   < INTERVAL_VALUE: "INTERVAL" >
|   < ISNULL: "ISNULL" >
|   < LAMBDA_ARROW: "->" >
|   < LAMBDA_KEYWORD: "LAMBDA" >
|   < LBRACE_ESCAPE: "{escape" >
|   < LBRACE_FN: "{fn" >
|   < LBRACE_LIMIT: "{limit" >
|   < LBRACE_LITERAL: "{literal" >
|   < LBRACE_OJ: "{oj" >
|   < MATERIALIZED: "MATERIALIZED" >
|   < NOTNULL: "NOTNULL" >
|   < PATTERN_QUANTIFIER: "ALL" | "ANY" | "SOME" >
|   < POSITION_IN: "IN" >
|   < POSITIONAL: "POSITIONAL" >
|   < SEMI: "SEMI" >
|   < TYPE_NAME: "type name" >
}

// Never read from text: QueryKeywords assigns these kinds. The grammar is not given a trailing comma.
<NEVER> TOKEN :
{
    < COLUMNS: "COLUMNS" >
|   < DESCRIBE_QUERY: "DESCRIBE query" >
|   < FOR_LOCK: "FOR UPDATE" >
|   < FOR_VERSION: "FOR VERSION" >
|   < PIVOT_IN: "IN (" >
|   < PIVOT_QUERY: "PIVOT table" >
|   < SUMMARIZE_QUERY: "SUMMARIZE" >
|   < TIMESTAMP_AS_OF: "TIMESTAMP AS OF" >
|   < TRAILING_COMMA: "trailing comma" >
|   < UNPACK_STAR: "*COLUMNS" >
|   < UNPIVOT_QUERY: "UNPIVOT table" >
|   < UNPIVOT_VALUE: "VALUE name" >
|   < USING_SAMPLE: "USING SAMPLE" >
|   < VERSION_AS_OF: "VERSION AS OF" >
}

// Never read from text: JsonKeywords assigns these kinds.
<NEVER> TOKEN :
{
    < JSON_CLAUSE_WORD: "SQL/JSON clause" >
|   < JSON_DEFAULT: "DEFAULT value" >
|   < JSON_FORMAT: "FORMAT JSON" >
|   < JSON_KEY: "KEY name" >
|   < JSON_RETURNING: "RETURNING type" >
|   < JSON_SEPARATOR: "VALUE value" >
}

// Never assigned. Calcite's DateTimeLiteral refers to them, but JdbcLiteralEscape parses these escapes.
<NEVER> TOKEN :
{
    < LBRACE_D: "{d" >
|   < LBRACE_T: "{t" >
|   < LBRACE_TS: "{ts" >
}
