/**
 * Overrides Calcite's. A table with its alias, any number of PIVOT and UNPIVOT clauses, and a sample. LATERAL has no
 * effect: any table may refer to those before it.
 */
SqlNode TableRef3(ExprContext exprContext, boolean unusedLateral) :
{
    SqlNode table;
    final SqlIdentifier alias;
}
{
    [ <LATERAL> ]
    (
        LOOKAHEAD({ getToken(2).kind == COLON }) alias = Alias() <COLON> table = VersionedTable(exprContext)
        { table = SqlNodes.as(table, alias.names); }
    |
        table = VersionedTable(exprContext) table = OptionalTableAlias(table) [ table = TableVersion(table) ]
    )
    ( LOOKAHEAD(2) ( table = Pivot(table) | table = Unpivot(table) ) table = OptionalTableAlias(table) )*
    [ table = Tablesample(table) ]
    { return table; }
}

SqlNode VersionedTable(ExprContext exprContext) :
{
    SqlNode table;
}
{
    table = TablePrimary(exprContext) [ table = TableVersion(table) ] { return table; }
}

/** [FOR] VERSION AS OF value, or the same with TIMESTAMP. If the table has an alias already, the result keeps it. */
SqlNode TableVersion(SqlNode table) :
{
    final Construct construct;
    final SqlNode value;
}
{
    [ <FOR_VERSION> ]
    ( <VERSION_AS_OF> { construct = Construct.VERSION_AS_OF; } | <TIMESTAMP_AS_OF> { construct = Construct.TIMESTAMP_AS_OF; } )
    <AS> <OF> value = Operand()
    {
        if (table.getKind() != SqlKind.AS) {
            return construct.createCall(table.getParserPosition(), table, value);
        }
        final SqlCall aliased = (SqlCall) table;
        aliased.setOperand(0, construct.createCall(table.getParserPosition(), aliased.operand(0), value));
        return aliased;
    }
}

SqlNode TablePrimary(ExprContext exprContext) :
{
    final SqlIdentifier name;
    SqlNode table;
}
{
    (
        name = CompoundTableIdentifier() { table = name; }
        [
            table = ImplicitTableFunctionCallArgs(name)
            [ LOOKAHEAD(2) <WITH> <ORDINALITY> { table = Construct.WITH_ORDINALITY.createCall(getPos(), table); } ]
        |
            table = TableHints(name)
        ]
    |
        table = TableConstructor()
    |
        table = QuotedString() { table = SqlNodes.createPathTable(table); }
    |
        table = ParenthesizedExpression(exprContext)
    |
        table = UnnestTable()
    |
        table = TableFunctionCall()
    |
        <LBRACE_OJ> <IDENTIFIER> table = FromClause() <RBRACE>
    )
    { return table; }
}

/** UNNEST(list, ...) [WITH ORDINALITY]. */
SqlNode UnnestTable() :
{
    final Span s;
    final SqlNodeList lists;
    SqlOperator operator = SqlStdOperatorTable.UNNEST;
}
{
    <UNNEST> { s = span(); }
    lists = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_SUB_QUERY)
    [ <WITH> <ORDINALITY> { operator = SqlStdOperatorTable.UNNEST_WITH_ORDINALITY; } ]
    { return operator.createCall(s.end(this), lists.getList()); }
}

/** [AS] alias [(column, ...)]. PIVOT and UNPIVOT are aliases only where they do not start a clause. */
SqlNode OptionalTableAlias(SqlNode table) :
{
    final List<String> names = new ArrayList<String>();
    final String alias;
    final SqlNodeList columns;
}
{
    [
        LOOKAHEAD(<AS> | Identifier(), {
            !((getToken(1).kind == PIVOT || getToken(1).kind == UNPIVOT)
                && (getToken(2).kind == LPAREN || getToken(3).kind == NULLS))
        })
        [ <AS> ] alias = Identifier() { names.add(alias); }
        [
            LOOKAHEAD(<LPAREN> Identifier() ( <IDENTIFIER> | <QUOTED_IDENTIFIER> | <ROW> | <ARRAY> ))
            table = ColumnDefinitionList(table, names)
        |
            columns = ParenthesizedSimpleIdentifierList() { names.addAll(SqlNodes.names(columns)); }
        ]
        { table = SqlNodes.as(table, names); }
    ]
    { return table; }
}

/** The tables after FROM, with an optional USING SAMPLE. */
SqlNode SampledFromClause() :
{
    SqlNode from;
}
{
    from = FromClause() [ LOOKAHEAD(1) from = UsingSample(from) ] { return from; }
}

SqlNode UsingSample(SqlNode from) :
{
    final SqlNode sample;
}
{
    <USING_SAMPLE> <IDENTIFIER> sample = Sample(from) { return sample; }
}

/** Overrides Calcite's. */
SqlNode Tablesample(SqlNode table) :
{
    final SqlNode sample;
}
{
    <TABLESAMPLE> sample = Sample(table) { return sample; }
}

/**
 * [method] (size) or size [(method[, seed])], and then [REPEATABLE (seed)]. A size without a unit counts rows, except
 * in the standard's BERNOULLI (size) and SYSTEM (size).
 */
SqlNode Sample(SqlNode table) :
{
    final Span s = span();
    SqlIdentifier method = null;
    SqlNode size;
    SqlNode seed = null;
}
{
    (
        [ method = SimpleIdentifier() ] <LPAREN> size = Operand()
        size = SampleUnit(size, method != null && !method.getSimple().equalsIgnoreCase("reservoir"))
        <RPAREN>
    |
        size = UnsignedNumericLiteralOrParam() size = SampleUnit(size, false)
        [ LOOKAHEAD(1) <LPAREN> method = SimpleIdentifier() [ <COMMA> seed = Operand() ] <RPAREN> ]
    )
    [ LOOKAHEAD({ seed == null && getToken(1).image.equalsIgnoreCase("repeatable") }) <IDENTIFIER> <LPAREN> seed = Operand() <RPAREN> ]
    { return Construct.SAMPLE.createCall(s.end(this), table, size, method, seed); }
}

/** The unit after the size of a sample. Returns size, as a percentage unless it counts rows. */
SqlNode SampleUnit(SqlNode size, boolean isPercentageByDefault) :
{
    final SqlNode percentage;
}
{
    percentage = OptionalPercent(size)
    {
        if (percentage != size || OptionalRows() || !isPercentageByDefault) {
            return percentage;
        }
        return Construct.PERCENTAGE.createCall(getPos(), size);
    }
}

/**
 * Overrides Calcite's. A join of left with the next table. The condition of an ASOF or POSITIONAL join is a Construct.
 * In a JOIN b JOIN c ON x ON y, the right side is a join without parentheses.
 */
SqlNode JoinTable(SqlNode left) :
{
    final SqlLiteral natural;
    final SqlLiteral type;
    final SqlParserPos position;
    boolean isAsof = false;
    SqlNode right;
    JoinConditionType conditionType = JoinConditionType.NONE;
    SqlNode condition = null;
}
{
    <POSITIONAL> { position = getPos(); } <JOIN> right = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN)
    { return SqlNodes.createJoin(left, JoinType.FULL, right, Construct.POSITIONAL_CONDITION.createCall(position), position); }
|
    natural = Natural()
    [ <ASOF> { isAsof = true; } ]
    { isAsof |= getToken(1).kind == LEFT && getToken(2).kind == ASOF; }
    type = JoinType()
    right = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN)
    (
        LOOKAHEAD(Natural() [ <ASOF> ] JoinType(), { !natural.booleanValue() && type.getValue() != JoinType.CROSS })
        right = JoinTable(right)
    )*
    [
        LOOKAHEAD({ (getToken(1).kind == ON || getToken(1).kind == USING) && !natural.booleanValue() })
        (
            <ON> condition = Operand() { conditionType = JoinConditionType.ON; }
        |
            <USING> condition = ParenthesizedSimpleIdentifierList() { conditionType = JoinConditionType.USING; }
        )
    ]
    {
        if (isAsof) {
            condition = Construct.ASOF_CONDITION.createCall(type.getParserPosition(), condition);
        }
        return new SqlJoin(type.getParserPosition(), left, natural, type, right, conditionType.symbol(getPos()), condition);
    }
}

/** Overrides Calcite's. The keywords up to JOIN. */
SqlLiteral JoinType() :
{
    JoinType type = JoinType.INNER;
    final SqlParserPos position;
}
{
    [
        <INNER>
    |
        <CROSS> { type = JoinType.CROSS; }
    |
        <FULL> [ <OUTER> ] { type = JoinType.FULL; }
    |
        <LEFT> { type = JoinType.LEFT; } [ <OUTER> | <ASOF> | type = SemiJoinType() ]
    |
        <RIGHT> { type = JoinType.RIGHT; position = getPos(); }
        [
            <OUTER>
        |
            // Parsed as an alias, the keyword would silently give another join.
            SemiJoinType() { throw new UnsupportedSyntaxException(position, "RIGHT " + token.image.toUpperCase(Locale.ROOT) + " JOIN"); }
        ]
    |
        type = SemiJoinType()
    ]
    <JOIN> { return type.symbol(getPos()); }
}

JoinType SemiJoinType() :
{
}
{
    <SEMI> { return JoinType.LEFT_SEMI_JOIN; } | <ANTI> { return JoinType.LEFT_ANTI_JOIN; }
}
