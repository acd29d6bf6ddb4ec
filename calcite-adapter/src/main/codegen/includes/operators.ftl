<#-- An Add...Operator production appends to the flat list of operands and operators that OperatorChains makes a tree of. -->

/** An expression that is not itself a query, though it may contain subqueries. */
SqlNode Operand() :
{
    final SqlNode operand;
}
{
    operand = Expression(ExprContext.ACCEPT_SUB_QUERY) { return operand; }
}

void AddOperand(List<SqlNode> operands) :
{
}
{
    AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
}

/** A binary operator that Calcite lacks, or gives another precedence than PostgreSQL does. */
void AddInfixOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlOperator operator;
    final SqlParserPos position;
}
{
    (
        ( <INFIX> | <LAMBDA> | <CONCAT> | <VERTICAL_BAR> | <AMPERSAND> | <CARET> | <LEFTSHIFT> | <NUMBER_SIGN> | <TILDE> )
        { operator = SqlNodes.infix(token.image); position = getPos(); }
    |
        <LAMBDA_ARROW> { operator = Construct.LAMBDA.getOperator(); position = getPos(); }
    |
        <AT> { operator = Construct.AT_TIME_ZONE.getOperator(); position = getPos(); } <TIME> <ZONE>
    )
    {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(operator, position));
    }
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
}

/** The cast x::type, which binds more tightly than any operator but a subscript. */
void AddCastOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    final TypeNameSpec type;
}
{
    <DOUBLE_COLON> { checkNonQueryExpression(exprContext); }
    type = NamedTypeSpec() {
        list.add(new SqlParserUtil.ToTreeListItem(new TypeNameSpec.PostfixCast(type), getPos()));
    }
}

/** x COLLATE name. */
void AddCollateOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlIdentifier name;
}
{
    <COLLATE> { checkNonQueryExpression(exprContext); }
    name = CompoundIdentifier() {
        final SqlNode collation = SqlLiteral.createCharString(String.join(".", name.names), getPos());
        OperatorChains.append(list, Construct.COLLATE.getOperator(), getPos(), collation);
    }
}

/** Overrides Calcite's, which lacks ~x and @x. */
SqlPrefixOperator PrefixRowOperator() :
{
}
{
    <PLUS> { return SqlStdOperatorTable.UNARY_PLUS; }
|   <MINUS> { return SqlStdOperatorTable.UNARY_MINUS; }
|   <NOT> { return SqlStdOperatorTable.NOT; }
|   <EXISTS> { return SqlStdOperatorTable.EXISTS; }
|   <TILDE> { return SqlNodes.createPrefixOperator("bitwise not"); }
|   <AT_SIGN> { return SqlNodes.createPrefixOperator("abs"); }
}

/** x ISNULL, x NOTNULL, x NOT NULL and x!. */
void AddPostfixOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    SqlOperator operator = SqlStdOperatorTable.IS_NOT_NULL;
}
{
    (
        <NOTNULL>
    |
        <NOT> <NULL>
    |
        <ISNULL> { operator = SqlStdOperatorTable.IS_NULL; }
    |
        <EXCLAMATION_MARK> { operator = SqlNodes.createPostfixOperator("factorial"); }
    )
    {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(operator, getPos()));
    }
}

/** x [NOT] GLOB pattern. */
void AddGlobOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    String name = "glob";
}
{
    [ <NOT> { name = "not glob"; } ]
    <GLOB> {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(SqlNodes.infix(name), getPos()));
    }
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
}

/** x [NOT] IN list, where the right operand has no parentheses, and x [NOT] IN (). */
void AddInListOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    Construct construct = Construct.IN_LIST;
}
{
    [ <NOT> { construct = Construct.NOT_IN_LIST; } ]
    <IN_LIST> {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(construct.getOperator(), getPos()));
    }
    (
        LOOKAHEAD(2) <LPAREN> <RPAREN> { list.add(SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(getPos())); }
    |
        AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
    )
}

/** x[index] and x[[start]:[end][:step]], with the field names and chained calls that follow. */
void AddSubscriptOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    SqlNode index;
    SqlNode member;
}
{
    <LBRACKET>
    (
        index = Slice(null)
    |
        <DOUBLE_COLON> index = Operand() { index = SqlNodes.createSlice(null, null, index, getPos()); }
    |
        index = Operand() [ index = Slice(index) ]
    )
    <RBRACKET> { OperatorChains.append(list, SqlStdOperatorTable.ITEM, getPos(), index); }
    (
        LOOKAHEAD(2)
        <DOT> member = RowExpressionExtension() { OperatorChains.append(list, SqlStdOperatorTable.DOT, getPos(), member); }
    )*
}

/** Overrides Calcite's. What follows the dot after an expression: a field name, a chained call or a star. */
SqlNode RowExpressionExtension() :
{
    final SqlNode member;
}
{
    (
        <STAR> { member = SqlIdentifier.star(getPos()); }
    |
        LOOKAHEAD(SimpleIdentifier() <LPAREN>) member = NamedFunctionCall()
    |
        member = SimpleIdentifier()
    )
    { return member; }
}

/** The first colon of a slice, its end and its step. Before a step, a minus sign represents an omitted end. */
SqlNode Slice(SqlNode start) :
{
    final SqlParserPos position;
    SqlNode end = null;
    SqlNode step = null;
}
{
    <COLON> { position = getPos(); }
    [ LOOKAHEAD(<MINUS> <COLON>) <MINUS> | end = Operand() ]
    [ <COLON> [ step = Operand() ] ]
    { return SqlNodes.createSlice(start, end, step, position); }
}

/** ANY (patterns) or ALL (patterns), as the right operand of LIKE or of another operator that matches a pattern. */
SqlNode QuantifiedPatterns() :
{
    final Span s;
    final Construct quantifier;
    final SqlNodeList patterns;
}
{
    <PATTERN_QUANTIFIER> {
        s = span();
        quantifier = token.image.equalsIgnoreCase("all") ? Construct.ALL_PATTERNS : Construct.ANY_PATTERN;
    }
    patterns = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_SUB_QUERY)
    { return quantifier.getOperator().createCall(s.end(this), patterns.getList()); }
}

/** What follows the pattern of LIKE: ESCAPE character, or JDBC's {escape character}. */
SqlNode EscapeClause() :
{
    final SqlNode character;
}
{
    (
        <ESCAPE> character = Expression3(ExprContext.ACCEPT_SUB_QUERY)
    |
        <LBRACE_ESCAPE> <ESCAPE> character = Operand() <RBRACE>
    )
    { return character; }
}
