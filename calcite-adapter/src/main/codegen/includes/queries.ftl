/** Returns the statement's text from the start of first to the end of last. TokenCursor, which has the text, overrides this. */
JAVACODE protected String getSourceText(Token first, Token last)
{
    throw new UnsupportedOperationException("The parser was created without the statement's text");
}

/** Overrides Calcite's. A query that is not a set operation. */
SqlNode LeafQuery(ExprContext exprContext) :
{
    final SqlNode query;
}
{
    (
        { checkQueryExpression(exprContext); } query = SqlSelect()
    |
        query = TableConstructor() | query = FromQuery() | query = PivotQuery() | query = UnpivotQuery() | query = InspectionQuery()
    )
    { return query; }
}

/** Overrides Calcite's. Every clause is optional, FROM included. */
SqlSelect SqlSelect() :
{
    final SqlSelect select;
    final SqlNode from;
}
{
    select = SelectClause()
    [ LOOKAHEAD(1) <FROM> from = SampledFromClause() { select.setFrom(from); } ]
    { return ClausesAfterFrom(select); }
}

/** Overrides Calcite's. FROM t [SELECT ...] and TABLE t. */
SqlNode FromQuery() :
{
    final SqlNode query;
}
{
    <IMPLICIT_SELECT> query = FromFirstQuery() { return query; }
}

/** The tables, an optional SELECT clause, which is SELECT * if omitted, and the later clauses. */
SqlNode FromFirstQuery() :
{
    final Span s = span();
    final SqlNode from;
    final SqlSelect select;
}
{
    from = SampledFromClause()
    (
        LOOKAHEAD(1) select = SelectClause() { select.setFrom(from); }
    |
        { select = SqlNodes.createSelect(Collections.singletonList(SqlIdentifier.star(s.pos())), from, s.end(this)); }
    )
    { return ClausesAfterFrom(select); }
}

/** DESCRIBE or SUMMARIZE, and a query or anything that may follow FROM. */
SqlNode InspectionQuery() :
{
    final Span s;
    Construct construct = Construct.DESCRIBE;
    SqlNode query;
}
{
    ( <DESCRIBE_QUERY> | <SUMMARIZE_QUERY> { construct = Construct.SUMMARIZE; } ) { s = span(); }
    (
        LOOKAHEAD(<SELECT> | <WITH> | <VALUES> | <LPAREN> | <IMPLICIT_SELECT> | <PIVOT_QUERY> | <UNPIVOT_QUERY>)
        query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    |
        query = FromFirstQuery() query = OrderByLimitOpt(query)
    )
    { return SqlNodes.selectAll(construct.createCall(s.end(this), query)); }
}

/** Returns a query that has only this clause. Hints are accepted and ignored. */
SqlSelect SelectClause() :
{
    final Span s;
    final SqlNodeList keywords = new SqlNodeList(SqlParserPos.ZERO);
    final List<SqlNode> hints = new ArrayList<SqlNode>();
    SqlNodeList distinctKeys = null;
    final List<SqlNode> items = new ArrayList<SqlNode>();
}
{
    <SELECT> { s = span(); }
    [ <HINT_BEG> AddHint(hints) ( <COMMA> AddHint(hints) )* <COMMENT_END> ]
    [
        <ALL>
    |
        <DISTINCT>
        (
            <ON> <LPAREN> distinctKeys = ExpressionCommaList(span(), ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
        |
            { keywords.add(SqlSelectKeyword.DISTINCT.symbol(getPos())); }
        )
    ]
    AddSelectItems(items)
    {
        return new SqlSelect(s.end(this), keywords, SqlNodes.list(items, s.pos()), null, null, null, null, null, null, null, null,
            null, null, distinctKeys);
    }
}

/** Adds the clauses from WHERE to USING SAMPLE to select, and returns it. The sample is one of the rows of FROM. */
SqlSelect ClausesAfterFrom(SqlSelect select) :
{
    SqlNode node;
    SqlNodeList list;
}
{
    [ node = Where() { select.setWhere(node); } ]
    [ list = GroupBy() { select.setGroupBy(list); } ]
    [ node = Having() { select.setHaving(node); } ]
    [ list = Window() { select.getWindowList().addAll(list); } ]
    [ node = Qualify() { select.setQualify(node); } ]
    [ LOOKAHEAD(<USING_SAMPLE>, { select.getFrom() != null }) node = UsingSample(select.getFrom()) { select.setFrom(node); } ]
    { return select; }
}

void AddSelectItems(List<SqlNode> items) :
{
}
{
    AddSelectItem(items) ( LOOKAHEAD(1) <COMMA> AddSelectItem(items) )*
}

/**
 * Overrides Calcite's. value [[AS] alias], or alias: value. An expression that has no alias and is no name is labelled
 * with its source text.
 */
void AddSelectItem(List<SqlNode> items) :
{
    final Token first = getToken(1);
    SqlNode item;
    SqlIdentifier alias = null;
}
{
    (
        LOOKAHEAD({ getToken(2).kind == COLON && getToken(1).kind != LBRACKET }) alias = Alias() <COLON> item = Operand()
    |
        item = StarOrOperand() [ LOOKAHEAD(1) [ <AS> ] alias = Alias() ]
    )
    {
        if (alias != null) {
            item = SqlStdOperatorTable.AS.createCall(getPos(), item, alias);
        } else if (!(item instanceof SqlIdentifier) && !SqlNodes.isStar(item)) {
            final SqlNode label = SqlLiteral.createCharString(getSourceText(first, token), getPos());
            item = Construct.LABELLED_ITEM.createCall(getPos(), item, label);
        }
        items.add(item);
    }
}

SqlIdentifier Alias() :
{
    final SqlIdentifier alias;
}
{
    ( alias = SimpleIdentifier() | alias = SimpleIdentifierFromStringLiteral() ) { return alias; }
}

/** An expression, or a star with its options and a pattern for the names of its columns. */
SqlNode StarOrOperand() :
{
    SqlNode item;
}
{
    ( LOOKAHEAD(1) <STAR> { item = SqlIdentifier.star(getPos()); } | item = Operand() )
    (
        // Before a query, EXCEPT is the set operator.
        LOOKAHEAD({
            SqlNodes.isStar(item) && Construct.findStarOption(getToken(1).image) != null
                && getToken(2).kind != SELECT && getToken(3).kind != SELECT
        })
        item = StarOption(item)
    )*
    [ LOOKAHEAD(StarPatternOperator(), { SqlNodes.isStar(item) }) item = StarPattern(item) ]
    { return item; }
}

/** Gives the same node as the operator does in t.* LIKE pattern. */
SqlNode StarPattern(SqlNode star) :
{
    final SqlOperator operator;
    final SqlNode pattern;
}
{
    operator = StarPatternOperator() pattern = Operand() { return operator.createCall(getPos(), star, pattern); }
}

SqlOperator StarPatternOperator() :
{
    boolean isNegated = false;
}
{
    [ <NOT> { isNegated = true; } ]
    (
        <LIKE> { return isNegated ? SqlStdOperatorTable.NOT_LIKE : SqlStdOperatorTable.LIKE; }
    |
        <ILIKE> { return isNegated ? SqlLibraryOperators.NOT_ILIKE : SqlLibraryOperators.ILIKE; }
    |
        <SIMILAR> <TO> { return isNegated ? SqlStdOperatorTable.NOT_SIMILAR_TO : SqlStdOperatorTable.SIMILAR_TO; }
    )
}

/** [*]COLUMNS(selector), where the selector is a star, a lambda, or a constant that is a regular expression or a list of names. */
SqlNode ColumnsExpression() :
{
    final Span s = Span.of();
    boolean isUnpacked = false;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    final SqlNode star;
}
{
    [ <UNPACK_STAR> { isUnpacked = true; s.add(this); } ]
    <COLUMNS> { s.add(this); }
    <LPAREN>
    (
        LOOKAHEAD(<STAR> | Identifier() <DOT>) star = StarOrOperand() { operands.add(star); }
    |
        AddArg0(operands, ExprContext.ACCEPT_SUB_QUERY)
    )
    <RPAREN>
    {
        final SqlNode columns = Construct.COLUMNS.createCall(s.end(this), operands.get(0));
        return isUnpacked ? SqlNodes.call("unpack", s.end(this), Collections.singletonList(columns)) : columns;
    }
}

/** EXCLUDE, EXCEPT, REPLACE or RENAME, with one entry or a parenthesized list of them. The resolver checks their form. */
SqlNode StarOption(SqlNode star) :
{
    final Construct option;
    final Span s;
    final List<SqlNode> entries = new ArrayList<SqlNode>();
}
{
    ( <IDENTIFIER> | <EXCEPT> ) { option = Construct.findStarOption(token.image); s = span(); }
    (
        LOOKAHEAD(1) <LPAREN> AddStarOptionEntry(entries) ( <COMMA> AddStarOptionEntry(entries) )* <RPAREN>
    |
        AddStarOptionEntry(entries)
    )
    { return option.createCall(getPos(), star, SqlNodes.list(entries, s.end(this))); }
}

void AddStarOptionEntry(List<SqlNode> entries) :
{
    SqlNode entry;
    final SqlNode name;
}
{
    entry = Operand()
    [ LOOKAHEAD(1) <AS> name = Operand() { entry = SqlStdOperatorTable.AS.createCall(getPos(), entry, name); } ]
    { entries.add(entry); }
}

/** [NOT] MATERIALIZED after the AS of a common table. It has no effect: the optimizer decides which tables to share. */
void OptionalMaterialized() :
{
}
{
    [ [ <NOT> ] <MATERIALIZED> ]
}

/** Overrides Calcite's. LIMIT, bare or in JDBC's {limit count [offset count]}. It sets the offset and the row count. */
void LimitClause(Span s, SqlNode[] offsetAndCount) :
{
}
{
    LimitCounts(offsetAndCount)
|
    <LBRACE_LIMIT> LimitCounts(offsetAndCount) [ OffsetClause(s, offsetAndCount) ] <RBRACE>
}

/** LIMIT ALL, LIMIT count and LIMIT offset, count. */
void LimitCounts(SqlNode[] offsetAndCount) :
{
}
{
    <LIMIT>
    [ LOOKAHEAD(2) offsetAndCount[0] = UnsignedNumericLiteralOrParam() <COMMA> ]
    ( <ALL> | offsetAndCount[1] = Operand() offsetAndCount[1] = OptionalPercent(offsetAndCount[1]) )
}

/** Returns size as a percentage if % or PERCENT follows it. */
SqlNode OptionalPercent(SqlNode size) :
{
}
{
    [
        LOOKAHEAD({ getToken(1).kind == PERCENT_REMAINDER || getToken(1).image.equalsIgnoreCase("percent") })
        ( <PERCENT_REMAINDER> | <IDENTIFIER> ) { return Construct.PERCENTAGE.createCall(getPos(), size); }
    ]
    { return size; }
}

/** ROW or ROWS, which are keywords only after a literal. Returns whether one is there. */
boolean OptionalRows() :
{
}
{
    [ LOOKAHEAD({ getToken(1).image.equalsIgnoreCase("row") || getToken(1).image.equalsIgnoreCase("rows") }) ( <ROW> | <ROWS> | <IDENTIFIER> ) { return true; } ]
    { return false; }
}

/** Overrides Calcite's, which allows no subquery. */
void OffsetClause(Span s, SqlNode[] offsetAndCount) :
{
}
{
    <OFFSET> { s.add(this); } offsetAndCount[0] = Operand() OptionalRows()
}

/** Overrides Calcite's. FETCH FIRST [count [PERCENT]] ROWS (ONLY | WITH TIES). The count is 1 if omitted. */
void FetchClause(SqlNode[] offsetAndCount) :
{
    SqlNode count;
}
{
    <FETCH> ( <FIRST> | <NEXT> ) { count = SqlNodes.createInteger(1, getPos()); }
    [ LOOKAHEAD({ !getToken(1).image.equalsIgnoreCase("row") && !getToken(1).image.equalsIgnoreCase("rows") }) count = Operand() count = OptionalPercent(count) ]
    { if (!OptionalRows()) { throw generateParseException(); } }
    ( <ONLY> | <WITH> <TIES> { count = Construct.WITH_TIES.createCall(getPos(), count); } )
    { offsetAndCount[1] = count; }
}

/** Overrides Calcite's. ORDER BY, the limits in either order, and a locking clause, which is recognized in order to reject it. */
SqlNode OrderByLimitOpt(SqlNode query) :
{
    final Span s = Span.of();
    SqlNodeList order = SqlNodeList.EMPTY;
    final SqlNode[] offsetAndCount = {null, null};
}
{
    [ order = OrderBy(query.isA(SqlKind.QUERY)) ]
    [
        ( LimitClause(s, offsetAndCount) | FetchClause(offsetAndCount) ) [ OffsetClause(s, offsetAndCount) ]
    |
        OffsetClause(s, offsetAndCount) [ LimitClause(s, offsetAndCount) | FetchClause(offsetAndCount) ]
    ]
    [
        <FOR_LOCK>
        {
            throw new UnsupportedSyntaxException(getPos(),
                "FOR UPDATE or FOR SHARE in a nested query");
        }
    ]
    {
        final boolean hasClause = !order.isEmpty() || offsetAndCount[0] != null || offsetAndCount[1] != null;
        return hasClause ? new SqlOrderBy(getPos(), query, order, offsetAndCount[0], offsetAndCount[1]) : query;
    }
}

/** Overrides Calcite's, which reads (ROW(1, 2)) as two values and not as one struct. A row of VALUES. */
SqlNode RowConstructor() :
{
    final Span s = Span.of();
    final SqlNodeList values;
    final SqlNode value;
    final List<SqlNode> names = new ArrayList<SqlNode>();
}
{
    LOOKAHEAD(3) [ <ROW> { s.add(this); } ] values = RowArgListWithParens(ExprContext.ACCEPT_NONCURSOR, names)
    { return buildRowCall(s.end(values), values, names); }
|
    value = Expression(ExprContext.ACCEPT_NONCURSOR)
    { return SqlStdOperatorTable.ROW.createCall(value.getParserPosition(), value); }
}

/** Overrides Calcite's, which has no BY NAME. */
SqlBinaryOperator BinaryQueryOperator() :
{
    SqlBinaryOperator operator;
}
{
    (
        <UNION> { operator = SqlStdOperatorTable.UNION; }
        [ <ALL> { operator = SqlStdOperatorTable.UNION_ALL; } | <DISTINCT> ]
        [ <BY> <NAME> { operator = new UnionByName(operator == SqlStdOperatorTable.UNION_ALL); } ]
    |
        <INTERSECT> { operator = SqlStdOperatorTable.INTERSECT; }
        [ <ALL> { operator = SqlStdOperatorTable.INTERSECT_ALL; } | <DISTINCT> ]
    |
        <EXCEPT> { operator = SqlStdOperatorTable.EXCEPT; }
        [ <ALL> { operator = SqlStdOperatorTable.EXCEPT_ALL; } | <DISTINCT> ]
    )
    { return operator; }
}

/**
 * Overrides Calcite's. What parentheses in FROM or WITH contain: a join, or a query, which may itself start with a
 * parenthesis. A single table stands for the query of all its columns.
 */
SqlNode ExprOrJoinOrOrderedQuery(ExprContext exprContext) :
{
    SqlNode node = null;
    final List<Object> items = new ArrayList<Object>();
}
{
    (
        LOOKAHEAD(2) node = Query(exprContext)
    |
        LOOKAHEAD({ getToken(1).image.equalsIgnoreCase("show") && (getToken(2).kind == ALL || getToken(3).kind == RPAREN) })
        <IDENTIFIER>
        { throw new UnsupportedSyntaxException(getPos(), "SHOW as a subquery, unlike DESCRIBE and the tables of information_schema,"); }
    |
        node = Join() { items.add(node); }
        ( AddSetOpQuery(items, exprContext) )* { node = OperatorChains.toTree(items); }
    )
    {
        if (node.isA(SqlKind.QUERY)) {
            return OrderByLimitOpt(node);
        }
        return node instanceof SqlJoin && exprContext != ExprContext.ACCEPT_QUERY ? node : SqlNodes.selectAll(node);
    }
}

/** Sets the index of the next parameter, for a parser that starts within a statement. */
JAVACODE public void setNextParameterIndex(int index)
{
    nDynamicParams = index;
}

/** An expression in a statement other than a query. */
SqlNode StatementExpression() :
{
    final SqlNode expression;
}
{
    expression = Expression(ExprContext.ACCEPT_SUB_QUERY) { return expression; }
}
