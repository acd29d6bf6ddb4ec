package io.parquetjdbc.shell.layout;

/** The role of a span of text, which {@link Theme} maps to terminal attributes. */
public enum Style {
    PLAIN,
    MUTED,
    STRONG,
    ACCENT,
    SELECTED,
    TYPE,
    SIZE,
    COMPRESSION,
    RANGE,
    ERROR,
    KEYWORD,
    STRING,
    NUMBER
}
