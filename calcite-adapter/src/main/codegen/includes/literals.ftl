/** INTERVAL '1 day', INTERVAL '1' DAY, INTERVAL 1 DAY, INTERVAL (n) DAY and INTERVAL '1 02:30' DAY TO MINUTE. */
SqlNode IntervalValue() :
{
    final Span s;
    final SqlNode amount;
    String unit = null;
    String lastUnit = null;
}
{
    <INTERVAL_VALUE> { s = span(); }
    (
        amount = StringLiteral()
    |
        amount = NumericLiteral()
    |
        amount = DynamicParam()
    |
        <LPAREN> amount = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    )
    [
        LOOKAHEAD(<IDENTIFIER>, { IntervalRewriter.isUnit(getToken(1).image) })
        <IDENTIFIER> { unit = token.image; }
        [ LOOKAHEAD(2) <LPAREN> UnsignedIntLiteral() <RPAREN> ]
        [ LOOKAHEAD(2) <TO> <IDENTIFIER> { lastUnit = token.image; } ]
    ]
    { return IntervalRewriter.call(amount, unit, lastUnit, s.end(this)); }
}

/** A type name before a string, as in timestamptz '2024-01-02 03:04:05+01'. */
SqlNode TypedLiteral() :
{
    final TypeNameSpec type;
    final SqlNode text;
}
{
    <TYPE_NAME> type = TypeModifiers(token.image)
    text = QuotedString()
    { return new TypeNameSpec.PostfixCast(type).createCall(type.getParserPos(), text); }
}

/** JDBC's {d '...'}, {t '...'} and {ts '...'}, and ODBC's {guid '...'}. */
SqlNode JdbcLiteralEscape() :
{
    final Span s;
    final String type;
    final String text;
}
{
    <LBRACE_LITERAL>
    <IDENTIFIER> { s = span(); type = TypeNameSpec.findJdbcEscapeType(token.image); }
    text = SimpleStringLiteral()
    <RBRACE> { return SqlLiteral.createUnknown(type, text, s.end(this)); }
}

/** [element, ...], which is short for ARRAY[element, ...], or a list comprehension. */
SqlNode ListLiteral() :
{
    final Span s;
    final List<SqlNode> elements = new ArrayList<SqlNode>();
    SqlNode comprehension = null;
}
{
    <LBRACKET> { s = span(); }
    [
        AddOperand(elements)
        (
            comprehension = ComprehensionClauses(elements.get(0))
        |
            ( <COMMA> AddOperand(elements) )*
        )
    ]
    <RBRACKET>
    { return comprehension != null ? comprehension : SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(s.end(this), elements); }
}

/** FOR x[, index] IN list [IF condition], after the value of a list comprehension. */
SqlNode ComprehensionClauses(SqlNode value) :
{
    final Span s;
    final List<SqlNode> parameters = new ArrayList<SqlNode>();
    final SqlNode list;
    SqlNode condition = null;
}
{
    <FOR> { s = span(); }
    AddSimpleIdentifiers(parameters) ( <IN> | <IN_LIST> ) list = Operand()
    [ LOOKAHEAD(<IDENTIFIER>, { getToken(1).image.equalsIgnoreCase("if") }) <IDENTIFIER> condition = Operand() ]
    { return LambdaSyntax.createComprehension(value, parameters, list, condition, s.end(this)); }
}

/** {name: value, ...}, which is short for named_struct('name', value, ...). */
SqlNode StructLiteral() :
{
    final Span s;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
}
{
    <LBRACE> { s = span(); }
    [ AddStructField(operands) ( <COMMA> AddStructField(operands) )* ]
    <RBRACE> { return SqlNodes.call("named_struct", s.end(this), operands); }
}

void AddStructField(List<SqlNode> operands) :
{
    final SqlIdentifier name;
}
{
    LOOKAHEAD(2)
    name = SimpleIdentifier() { operands.add(SqlLiteral.createCharString(name.getSimple(), getPos())); }
    <COLON> AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
|
    AddKeyAndValue(operands)
}

/** MAP {key: value, ...}. */
SqlNode MapLiteral() :
{
    final Span s;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
}
{
    <MAP> { s = span(); }
    <LBRACE>
    [ AddKeyAndValue(operands) ( <COMMA> AddKeyAndValue(operands) )* ]
    <RBRACE> { return SqlStdOperatorTable.MAP_VALUE_CONSTRUCTOR.createCall(s.end(this), operands); }
}

void AddKeyAndValue(List<SqlNode> operands) :
{
}
{
    AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY) <COLON> AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
}

/** A single string token. StringLiteral would also consume the strings that follow it. */
SqlNode QuotedString() :
{
}
{
    <QUOTED_STRING> { return SqlLiteral.createCharString(SqlParserUtil.parseString(token.image), getPos()); }
}
