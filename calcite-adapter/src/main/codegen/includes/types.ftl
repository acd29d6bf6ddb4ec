/** A type such as text, decimal(10, 2), timestamp(3) with time zone, int[], map(text, int) or struct(a int, b text). */
TypeNameSpec NamedTypeSpec() :
{
    final String name;
    TypeNameSpec type;
}
{
    [ LOOKAHEAD(<IDENTIFIER> <DOT>, { getToken(1).image.equalsIgnoreCase("pg_catalog") }) <IDENTIFIER> <DOT> ]
    (
        ( <IDENTIFIER> | <ROW> | <ARRAY> ) { name = token.image; }
    |
        <QUOTED_IDENTIFIER> { name = token.image.substring(1, token.image.length() - 1); }
    )
    type = TypeModifiers(name)
    [
        LOOKAHEAD({ getToken(1).image.equalsIgnoreCase("array") })
        ( <IDENTIFIER> { type = type.array(-1); } | <ARRAY> type = ArrayDimension(type) )
    ]
    ( LOOKAHEAD(3) type = ArrayDimension(type) )*
    { return type; }
}

/** What follows the first word of a type's name, up to its array dimensions. */
TypeNameSpec TypeModifiers(String firstWord) :
{
    final Span s = span();
    String name = firstWord;
    int precision = -1;
    int scale = -1;
    final List<TypeNameSpec.FieldSpec> parts = new ArrayList<TypeNameSpec.FieldSpec>();
}
{
    (
        LOOKAHEAD(<IDENTIFIER>, { TypeNameSpec.continuesName(name, getToken(1).image) })
        <IDENTIFIER> { name += " " + token.image; }
    )*
    // An interval's qualifier is accepted if it ends with SECOND, and so drops no field.
    [ LOOKAHEAD(<IDENTIFIER> <TO>, { name.equalsIgnoreCase("interval") && getToken(3).image.equalsIgnoreCase("second") }) <IDENTIFIER> <TO> ]
    [ LOOKAHEAD(<IDENTIFIER>, { name.equalsIgnoreCase("interval") && getToken(1).image.equalsIgnoreCase("second") }) <IDENTIFIER> ]
    [
        LOOKAHEAD(2)
        <LPAREN>
        (
            // The labels of an enum are skipped, so that the error can name the type.
            <QUOTED_STRING> ( <COMMA> <QUOTED_STRING> )* { if (!firstWord.equalsIgnoreCase("enum")) { throw generateParseException(); } }
        |
            precision = UnsignedIntLiteral() [ <COMMA> scale = UnsignedIntLiteral() ]
        |
            AddTypePart(parts, name) ( <COMMA> AddTypePart(parts, name) )*
        )
        <RPAREN>
    ]
    [
        LOOKAHEAD(2)
        ( <WITH> [ <LOCAL> ] { name += "tz"; } | <WITHOUT> ) <TIME> <ZONE>
    ]
    // All text is Unicode, so the character set has no effect.
    [
        LOOKAHEAD({ getToken(1).image.equalsIgnoreCase("character") && getToken(2).image.equalsIgnoreCase("set") })
        <IDENTIFIER> <IDENTIFIER> SimpleIdentifier()
    ]
    { return new TypeNameSpec(name, precision, scale, parts, s.end(this)); }
}

/** [] or [length] after the type of the elements. */
TypeNameSpec ArrayDimension(TypeNameSpec elementType) :
{
    int length = -1;
}
{
    <LBRACKET> [ length = UnsignedIntLiteral() ] <RBRACKET> { return elementType.array(length); }
}

void AddTypePart(List<TypeNameSpec.FieldSpec> parts, String owner) :
{
    String name = "";
    final TypeNameSpec type;
}
{
    [ LOOKAHEAD({ TypeNameSpec.namesParts(owner) }) name = Identifier() ]
    type = NamedTypeSpec() { parts.add(new TypeNameSpec.FieldSpec(name, type)); }
}
