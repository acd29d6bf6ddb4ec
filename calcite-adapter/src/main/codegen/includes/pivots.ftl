/** The statement PIVOT table [ON axis, ...] [USING aggregate, ...] [GROUP BY key, ...]. */
SqlNode PivotQuery() :
{
    final Span s;
    final SqlNode table;
    final List<SqlNode> axes = new ArrayList<SqlNode>();
    final List<SqlNode> aggregates = new ArrayList<SqlNode>();
    SqlNodeList groupKeys = null;
}
{
    <PIVOT_QUERY> { s = span(); }
    table = Join()
    [ LOOKAHEAD(1) <ON> AddPivotQueryAxis(axes) ( LOOKAHEAD(1) <COMMA> AddPivotQueryAxis(axes) )* ]
    [ LOOKAHEAD(1) <USING> AddSelectItems(aggregates) ]
    [ LOOKAHEAD(1) groupKeys = PivotGroupKeys() ]
    {
        return SqlNodes.selectAll(Construct.PIVOT.createCall(
            s.end(this), table, SqlNodes.list(axes, s.pos()), SqlNodes.list(aggregates, s.pos()), groupKeys));
    }
}

void AddPivotQueryAxis(List<SqlNode> axes) :
{
    final SqlNode value;
    SqlNode entries = null;
}
{
    value = Operand()
    [ <PIVOT_IN> entries = PivotEntries() ]
    { axes.add(Construct.PIVOT_AXIS.createCall(getPos(), SqlNodes.listFields(value), entries)); }
}

/** Overrides Calcite's. The clause PIVOT (aggregate, ... FOR columns IN (entries) ... [GROUP BY key, ...]). */
SqlNode Pivot(SqlNode table) :
{
    final Span s;
    final List<SqlNode> axes = new ArrayList<SqlNode>();
    final List<SqlNode> aggregates = new ArrayList<SqlNode>();
    SqlNodeList columns;
    SqlNode entries;
    SqlNodeList groupKeys = null;
}
{
    <PIVOT> { s = span(); }
    <LPAREN> AddSelectItems(aggregates)
    <FOR>
    (
        columns = SimpleIdentifierOrList() <IN> entries = PivotEntries()
        { axes.add(Construct.PIVOT_AXIS.createCall(getPos(), columns, entries)); }
    )+
    [ groupKeys = PivotGroupKeys() ]
    <RPAREN>
    {
        return Construct.PIVOT.createCall(
            s.end(this), table, SqlNodes.list(axes, s.pos()), SqlNodes.list(aggregates, s.pos()), groupKeys);
    }
}

/** (value [AS label], ...) or (query). Returns null for (ANY). */
SqlNode PivotEntries() :
{
    final Span s;
    final List<SqlNode> values = new ArrayList<SqlNode>();
    SqlNode entries = null;
}
{
    <LPAREN> { s = span(); }
    (
        LOOKAHEAD(<IDENTIFIER> <RPAREN>, { getToken(1).image.equalsIgnoreCase("any") }) <IDENTIFIER>
    |
        LOOKAHEAD(<SELECT> | <WITH> | <IMPLICIT_SELECT>) entries = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    |
        [ AddPivotValue(values) ( <COMMA> AddPivotValue(values) )* ] { entries = SqlNodes.list(values, s.end(this)); }
    )
    <RPAREN> { return entries; }
}

SqlNodeList PivotGroupKeys() :
{
    final SqlNodeList keys;
}
{
    <GROUP> <BY> keys = ExpressionCommaList(span(), ExprContext.ACCEPT_SUB_QUERY) { return keys; }
}

/** The statement UNPIVOT table ON entry, ... [INTO NAME name VALUE[S] name, ...]. */
SqlNode UnpivotQuery() :
{
    final Span s;
    final SqlNode table;
    final SqlNodeList entries;
    SqlNodeList labelColumns;
    SqlNodeList valueColumns;
}
{
    <UNPIVOT_QUERY>
    {
        s = span();
        labelColumns = SqlNodeList.of(new SqlIdentifier("name", getPos()));
        valueColumns = SqlNodeList.of(new SqlIdentifier("value", getPos()));
    }
    table = Join()
    <ON> entries = UnpivotEntries()
    [
        LOOKAHEAD(1) <INTO> <NAME> labelColumns = UnpivotColumnNames() <UNPIVOT_VALUE> valueColumns = UnpivotColumnNames()
    ]
    {
        return SqlNodes.selectAll(Construct.UNPIVOT.createCall(
            s.end(this), table, entries, labelColumns, valueColumns, SqlLiteral.createSymbol(UnpivotNulls.DROP_IF_ANY, s.pos())));
    }
}

SqlNodeList UnpivotColumnNames() :
{
    final SqlNodeList list;
    final List<SqlNode> names = new ArrayList<SqlNode>();
}
{
    list = ParenthesizedSimpleIdentifierList() { return list; }
|
    AddUnpivotColumnName(names) ( LOOKAHEAD(1) <COMMA> AddUnpivotColumnName(names) )* { return SqlNodes.list(names, getPos()); }
}

void AddUnpivotColumnName(List<SqlNode> names) :
{
    final SqlNode name;
}
{
    ( name = SimpleIdentifier() | name = SimpleIdentifierFromStringLiteral() ) { names.add(name); }
}

/** Overrides Calcite's. The clause UNPIVOT [INCLUDE NULLS | EXCLUDE NULLS] (names FOR names IN (entry, ...)). */
SqlNode Unpivot(SqlNode table) :
{
    final Span s;
    UnpivotNulls nulls = UnpivotNulls.DROP_IF_ALL;
    final SqlNodeList valueColumns;
    final SqlNodeList labelColumns;
    final SqlNodeList entries;
}
{
    <UNPIVOT> { s = span(); }
    [ ( <INCLUDE> { nulls = UnpivotNulls.KEEP; } | <EXCLUDE> ) <NULLS> ]
    <LPAREN> valueColumns = SimpleIdentifierOrList()
    <FOR> labelColumns = SimpleIdentifierOrList()
    <IN> <LPAREN> entries = UnpivotEntries() <RPAREN>
    <RPAREN>
    {
        return Construct.UNPIVOT.createCall(
            s.end(this), table, entries, labelColumns, valueColumns, SqlLiteral.createSymbol(nulls, s.pos()));
    }
}

SqlNodeList UnpivotEntries() :
{
    final List<SqlNode> entries = new ArrayList<SqlNode>();
}
{
    AddUnpivotEntry(entries) ( LOOKAHEAD(1) <COMMA> AddUnpivotEntry(entries) )*
    { return SqlNodes.list(entries, SqlParserPos.sum(entries)); }
}

/** A value, a row of values or a star, with an optional label or row of labels. */
void AddUnpivotEntry(List<SqlNode> entries) :
{
    SqlNode entry;
    final SqlNode labels;
}
{
    entry = StarOrOperand()
    [
        LOOKAHEAD(1)
        ( <AS> labels = RowConstructor() | labels = SimpleIdentifier() )
        { entry = SqlStdOperatorTable.AS.createCall(getPos(), entry, SqlNodes.listFields(labels)); }
    ]
    { entries.add(entry); }
}
