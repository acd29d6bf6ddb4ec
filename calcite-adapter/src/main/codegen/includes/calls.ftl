/** Overrides Calcite's. The calls that have a syntax of their own; KeywordClassifier makes all other function names identifiers. */
SqlNode BuiltinFunctionCall() :
{
    final SqlNode call;
}
{
    (
        call = CastCall() | call = ExtractCall() | call = PositionCall() | call = SubstringCall() | call = TrimCall()
    |
        call = ListLiteral() | call = StructLiteral() | call = MapLiteral()
    |
        call = KeywordLambda() | call = QuantifiedPatterns() | call = ColumnOrdinal()
    )
    { return call; }
}

/** lambda x, ...: body. AddInfixOperator parses the form with an arrow. */
SqlNode KeywordLambda() :
{
    final Span s;
    final List<SqlNode> parameters = new ArrayList<SqlNode>();
    final SqlNode body;
}
{
    <LAMBDA_KEYWORD> { s = span(); }
    AddSimpleIdentifiers(parameters) <COLON> body = Operand()
    { return LambdaSyntax.createCall(parameters, body, s.end(this)); }
}

/** #1, the first column of FROM. */
SqlNode ColumnOrdinal() :
{
    final Span s;
    final SqlNode ordinal;
}
{
    <NUMBER_SIGN> { s = span(); }
    <UNSIGNED_INTEGER_LITERAL> { ordinal = SqlLiteral.createExactNumeric(token.image, getPos()); }
    { return Construct.COLUMN_ORDINAL.createCall(s.end(this), ordinal); }
}

/** CAST(value AS type) and TRY_CAST(value AS type). */
SqlNode CastCall() :
{
    final Span s;
    SqlOperator operator = SqlStdOperatorTable.CAST;
    final SqlNode value;
    final SqlNode type;
}
{
    ( <CAST> | <TRY_CAST> { operator = SqlLibraryOperators.TRY_CAST; } ) { s = span(); }
    <LPAREN> value = Operand() <AS> type = DataType()
    <RPAREN> { return operator.createCall(s.end(this), value, type); }
}

/** extract(field FROM value), where the field is a name or a string. */
SqlNode ExtractCall() :
{
    final Span s;
    final String field;
    final SqlNode unit;
    final SqlNode value;
}
{
    <EXTRACT> { s = span(); }
    <LPAREN> ( field = Identifier() | field = SimpleStringLiteral() ) { unit = new SqlIntervalQualifier(field, getPos()); }
    <FROM> value = Operand()
    <RPAREN> { return SqlStdOperatorTable.EXTRACT.createCall(s.end(this), unit, value); }
}

/** substring(text FROM start [FOR length]), substring(text FOR length) and substring(text, start[, length]). */
SqlNode SubstringCall() :
{
    final Span s;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
}
{
    <SUBSTRING> { s = span(); }
    <LPAREN> AddOperand(operands)
    (
        <FOR> { operands.add(SqlNodes.createInteger(1, getPos())); } AddOperand(operands)
    |
        ( <COMMA> | <FROM> ) AddOperand(operands) [ ( <COMMA> | <FOR> ) AddOperand(operands) ]
    )
    <RPAREN> { return SqlStdOperatorTable.SUBSTRING.createCall(s.end(this), operands); }
}

/** trim([BOTH | LEADING | TRAILING] [characters] FROM text) and trim([BOTH | LEADING | TRAILING] [FROM] text[, characters]). */
SqlNode TrimCall() :
{
    final Span s;
    String function = "trim";
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    SqlNode text;
}
{
    <TRIM>
    { s = span(); }
    <LPAREN>
    [ <BOTH> | <LEADING> { function = "ltrim"; } | <TRAILING> { function = "rtrim"; } ]
    [ <FROM> ]
    AddOperand(operands)
    [
        <FROM> text = Operand() { operands.add(0, text); }
    |
        <COMMA> AddOperand(operands)
    ]
    <RPAREN> { return SqlNodes.call(function, s.end(this), operands); }
}

/** position(part IN text [FROM start]), and JDBC's position(part IN text, CHARACTERS | OCTETS). */
SqlNode PositionCall() :
{
    final Span s;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    SqlNode unit;
    String function = "locate";
}
{
    <POSITION>
    { s = span(); }
    <LPAREN> AddOperand(operands)
    <POSITION_IN> AddOperand(operands)
    [
        <FROM> AddOperand(operands)
    |
        <COMMA> unit = SimpleIdentifier() { operands.add(unit); function = "position"; }
    ]
    <RPAREN> { return SqlNodes.call(function, s.end(this), operands); }
}

/** Overrides Calcite's. JDBC's {fn call}. */
SqlNode JdbcFunctionCall() :
{
    final Span s;
    final SqlNode call;
}
{
    <LBRACE_FN> { s = span(); }
    <IDENTIFIER> call = Operand()
    <RBRACE> { return Construct.JDBC_FUNCTION_ESCAPE.createCall(s.end(this), call); }
}

/** Overrides Calcite's. Outside FROM, UNNEST is a function. */
SqlIdentifier FunctionName() :
{
    final SqlIdentifier name;
}
{
    (
        <UNNEST> { name = new SqlIdentifier(token.image, getPos()); }
    |
        name = ReservedFunctionName()
    |
        name = CompoundIdentifier()
    )
    { return name; }
}

/** Overrides Calcite's, whose FILTER requires WHERE. A call with its trailing clauses. */
SqlNode NamedFunctionCall() :
{
    SqlCall call;
    Span s;
    SqlNode clause;
}
{
    call = NamedCall()
    [ LOOKAHEAD(2) call = nullTreatment(call) ]
    [ call = withinGroup(call) ]
    [
        <FILTER> { s = span(); }
        <LPAREN> [ <WHERE> ] clause = Operand()
        <RPAREN> { call = SqlStdOperatorTable.FILTER.createCall(s.end(this), call, clause); }
    ]
    [
        <OVER> { s = span(); }
        ( clause = SimpleIdentifier() | clause = WindowSpecification() )
        { call = SqlStdOperatorTable.OVER.createCall(s.end(clause), call, clause); }
    ]
    { return call; }
}

/**
 * Overrides Calcite's. name([DISTINCT] arguments [IGNORE NULLS] [ORDER BY keys]). The last two clauses give the same
 * nodes as IGNORE NULLS and WITHIN GROUP do after the parenthesis.
 */
SqlCall NamedCall() :
{
    SqlIdentifier name;
    final Span s;
    JsonClauses jsonClauses = null;
    SqlLiteral quantifier = null;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    Pair<SqlParserPos, SqlOperator> nullTreatment = null;
    SqlNodeList order = null;
}
{
    name = FunctionName() { s = span(); }
    <LPAREN>
    [
        LOOKAHEAD(1)
        (
            LOOKAHEAD(1) <STAR> { operands.add(SqlIdentifier.star(getPos())); }
        |
            [ quantifier = AllOrDistinct() ] AddArguments(operands)
        )
    ]
    [ nullTreatment = NullTreatment() ]
    [ order = OrderBy(true) ]
    [ LOOKAHEAD(1) jsonClauses = JsonClauseList() { name = jsonClauses.rewriteCall(name, operands); } ]
    <RPAREN>
    {
        final int nextKind = getToken(1).kind;
        final boolean repeatsNullTreatment = nullTreatment != null && (nextKind == IGNORE || nextKind == RESPECT);
        if (repeatsNullTreatment || (order != null && nextKind == WITHIN)) {
            throw generateParseException();
        }
        SqlCall call = createCall(name, s.end(this), SqlFunctionCategory.USER_DEFINED_FUNCTION, quantifier, operands);
        if (nullTreatment != null) {
            call = nullTreatment.right.createCall(nullTreatment.left, call);
        }
        if (order != null) {
            call = SqlStdOperatorTable.WITHIN_GROUP.createCall(getPos(), call, order);
        }
        return jsonClauses == null ? call : jsonClauses.castResult(call);
    }
}

/** Comma-separated arguments, or those of overlay(text PLACING replacement FROM start [FOR length]) or floor(time TO unit). */
void AddArguments(List<SqlNode> operands) :
{
}
{
    [ <JSON_KEY> ] AddArg0(operands, ExprContext.ACCEPT_SUB_QUERY) OptionalJsonFormat(operands)
    (
        <PLACING> AddOperand(operands) <FROM> AddOperand(operands) [ <FOR> AddOperand(operands) ]
    |
        <TO> <IDENTIFIER> { operands.add(Construct.ROUNDING_UNIT.createCall(getPos(), SqlLiteral.createCharString(token.image, getPos()))); }
    |
        (
            ( <COMMA> [ <JSON_KEY> ] | <JSON_SEPARATOR> )
            AddArg(operands, ExprContext.ACCEPT_SUB_QUERY) OptionalJsonFormat(operands)
        )*
    )
}

/** Overrides Calcite's. The first argument of a call, which may be a query without parentheses of its own. */
void AddArg0(List<SqlNode> operands, ExprContext unusedContext) :
{
    final SqlIdentifier name;
    final SqlNode value;
}
{
    name = OptionalArgumentName()
    (
        // An ORDER BY after such a query belongs to the query, and not to the call.
        LOOKAHEAD(<SELECT> | <WITH> | <VALUES>) value = OrderedQueryOrExpr(ExprContext.ACCEPT_NONCURSOR)
    |
        value = QueryOrExpr(ExprContext.ACCEPT_NONCURSOR)
    )
    { operands.add(SqlNodes.createArgument(name, value)); }
}

/** Overrides Calcite's, which takes the JSON operator -> for a lambda. Any argument but the first. */
void AddArg(List<SqlNode> operands, ExprContext unusedContext) :
{
    final SqlIdentifier name;
    final SqlNode value;
}
{
    name = OptionalArgumentName() value = Operand() { operands.add(SqlNodes.createArgument(name, value)); }
}

/** The name in name => value or name := value, or null. */
SqlIdentifier OptionalArgumentName() :
{
    SqlIdentifier name = null;
}
{
    [ LOOKAHEAD(2) name = SimpleIdentifier() ( <NAMED_ARGUMENT_ASSIGNMENT> | <COLON_EQUALS> ) ]
    { return name; }
}

/** Overrides Calcite's, which has no GROUPS frame. */
SqlWindow WindowSpecification() :
{
    final Span s;
    Span partitionSpan;
    SqlIdentifier base = null;
    SqlNodeList partition = SqlNodeList.EMPTY;
    SqlNodeList order = SqlNodeList.EMPTY;
    WindowSyntax.Unit unit = WindowSyntax.Unit.RANGE;
    SqlNode start = null;
    SqlNode end = null;
    SqlLiteral exclusion = SqlWindow.createExcludeNoOthers(SqlParserPos.ZERO);
}
{
    <LPAREN> { s = span(); }
    [ base = SimpleIdentifier() ]
    [
        <PARTITION> { partitionSpan = span(); }
        <BY> partition = ExpressionCommaList(partitionSpan, ExprContext.ACCEPT_NON_QUERY)
    ]
    [ order = OrderBy(true) ]
    [
        ( <RANGE> | <ROWS> { unit = WindowSyntax.Unit.ROWS; } | <GROUPS> { unit = WindowSyntax.Unit.GROUPS; } )
        ( <BETWEEN> start = WindowRange() <AND> end = WindowRange() | start = WindowRange() )
        exclusion = WindowExclusion()
    ]
    <RPAREN> { return new WindowSyntax(s.end(this), base, partition, order, unit, start, end, exclusion); }
}
