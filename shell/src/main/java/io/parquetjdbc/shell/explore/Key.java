package io.parquetjdbc.shell.explore;

/** A key that the user pressed. */
sealed interface Key {
    record Printable(char character) implements Key {}

    enum Control implements Key {
        UP,
        DOWN,
        LEFT,
        RIGHT,
        PAGE_UP,
        PAGE_DOWN,
        HOME,
        END,
        ENTER,
        ESCAPE,
        BACKSPACE,
        TAB,
        BACK_TAB,
        INTERRUPT,
        END_OF_INPUT,
        UNKNOWN
    }
}
