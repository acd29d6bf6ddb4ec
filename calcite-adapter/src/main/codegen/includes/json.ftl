/** FORMAT JSON after an argument, which is then a document and not a string. */
void OptionalJsonFormat(List<SqlNode> operands) :
{
}
{
    [ LOOKAHEAD(1) <JSON_FORMAT> <IDENTIFIER> { operands.add(SqlNodes.call("json", getPos(), List.of(operands.removeLast()))); } ]
}

/** The clauses after the arguments of an SQL/JSON function, such as RETURNING type and NULL ON ERROR. */
JsonClauses JsonClauseList() :
{
    final JsonClauses clauses = new JsonClauses();
    TypeNameSpec type;
    SqlNode value;
}
{
    (
        LOOKAHEAD(1)
        (
            <JSON_RETURNING> type = NamedTypeSpec() { clauses.setResultType(type); } [ LOOKAHEAD(1) <JSON_FORMAT> <IDENTIFIER> ]
        |
            <JSON_DEFAULT> value = Operand() { clauses.addDefault(value); }
        |
            <JSON_CLAUSE_WORD> { clauses.addWord(token.image); }
        )
    )+
    { return clauses; }
}

/** (column type, ...) after the alias of json_to_record or a variant. Returns the call with its row type, and adds the names. */
SqlNode ColumnDefinitionList(SqlNode table, List<String> names) :
{
    final Span s;
    final List<TypeNameSpec.FieldSpec> columns = new ArrayList<TypeNameSpec.FieldSpec>();
}
{
    <LPAREN> { s = span(); }
    AddTypePart(columns, "struct") ( <COMMA> AddTypePart(columns, "struct") )*
    <RPAREN> { return JsonRecordSyntax.defineColumns(table, columns, names, s.end(this)); }
}
