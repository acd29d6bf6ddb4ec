package io.parquetjdbc.shell.explore;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.screen.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The stack of open nodes, and the effect of each key on it. */
final class Navigator {
    private static final int MAX_INDEX_DIGITS = 15;

    enum Mode {
        BROWSE,
        SEARCH,
        GO_TO,
        HELP,
        CLOSED
    }

    /** An open node, and the state of its tabs. */
    static final class Level {
        final Node node;
        final List<TabState> tabs;
        int tabIndex;

        Level(Node node) {
            this.node = node;
            this.tabs = node.screens().stream().map(TabState::new).toList();
        }
    }

    private final QueryCache queries;
    private final List<Level> levels = new ArrayList<>();
    private Mode mode = Mode.BROWSE;
    private String indexText = "";

    Navigator(QueryCache queries, Node root) {
        this.queries = queries;
        levels.add(new Level(root));
    }

    Mode getMode() {
        return mode;
    }

    List<Level> getLevels() {
        return levels;
    }

    TabState getTab() {
        return levels.getLast().tabs.get(levels.getLast().tabIndex);
    }

    /** Returns the digits that the user has typed in {@link Mode#GO_TO}. */
    String getIndexText() {
        return indexText;
    }

    /** Skips the nodes that offer only one choice. Throws {@link ResultUnavailableException} until that is known. */
    void applyReplacements() {
        for (Node node; (node = getTab().screen.findReplacement(queries)) != null; ) {
            levels.set(levels.size() - 1, new Level(node));
        }
    }

    void handleKey(Key key) {
        if (key == Key.Control.END_OF_INPUT) {
            mode = Mode.CLOSED;
        } else if (key == Key.Control.INTERRUPT) {
            if (queries.isLoading()) {
                queries.cancelQueries();
            } else {
                mode = Mode.CLOSED;
            }
        } else if (mode == Mode.HELP) {
            mode = Mode.BROWSE;
        } else if (mode == Mode.BROWSE) {
            switch (key) {
                case Key.Printable(char character) -> handleCharacter(character);
                case Key.Control control -> handleControlKey(control);
            }
        } else {
            editInput(key);
        }
    }

    private void editInput(Key key) {
        String text = mode == Mode.SEARCH ? getTab().searchText : indexText;
        switch (key) {
            case Key.Printable(char character) -> setInput(text + character);
            case Key.Control.BACKSPACE -> setInput(text.replaceFirst("(?s).\\z", ""));
            case Key.Control.ESCAPE -> {
                setInput("");
                mode = Mode.BROWSE;
            }
            case Key.Control.ENTER -> {
                if (mode == Mode.GO_TO && !indexText.isEmpty()) {
                    getTab().selectedIndex = Long.parseLong(indexText);
                    getTab().firstVisibleIndex = getTab().selectedIndex;
                }
                mode = Mode.BROWSE;
            }
            case Key.Control control -> {
                mode = Mode.BROWSE;
                handleControlKey(control);
            }
        }
    }

    private void setInput(String text) {
        if (mode == Mode.SEARCH) {
            getTab().setSearchText(text);
        } else if (text.matches("\\d{0," + MAX_INDEX_DIGITS + "}")) {
            indexText = text;
        }
    }

    private void handleCharacter(char character) {
        TabState tab = getTab();
        switch (character) {
            case 'k' -> handleControlKey(Key.Control.UP);
            case 'j' -> handleControlKey(Key.Control.DOWN);
            case 'h' -> handleControlKey(Key.Control.LEFT);
            case 'l' -> handleControlKey(Key.Control.RIGHT);
            case 'g' -> handleControlKey(Key.Control.HOME);
            case 'G' -> handleControlKey(Key.Control.END);
            case ' ' -> handleControlKey(Key.Control.PAGE_DOWN);
            case '<' -> tab.moveColumns(-1);
            case '>' -> tab.moveColumns(1);
            case '/' -> mode = Mode.SEARCH;
            case ':' -> {
                indexText = "";
                mode = Mode.GO_TO;
            }
            case 's' -> {
                if (tab.screen.isSortable()) {
                    tab.isSortedBySize = !tab.isSortedBySize;
                    tab.selectedIndex = 0;
                }
            }
            case 'R' -> queries.clear();
            case '?' -> mode = Mode.HELP;
            case 'q' -> mode = Mode.CLOSED;
            default -> {
                if (character >= '1' && character - '1' < levels.getLast().tabs.size()) {
                    levels.getLast().tabIndex = character - '1';
                }
            }
        }
    }

    private void handleControlKey(Key.Control key) {
        TabState tab = getTab();
        Level level = levels.getLast();
        switch (key) {
            case UP -> tab.moveSelection(-1);
            case DOWN -> tab.moveSelection(1);
            case PAGE_UP -> tab.scrollPage(-1);
            case PAGE_DOWN -> tab.scrollPage(1);
            case HOME -> tab.selectedIndex = 0;
            case END -> tab.selectedIndex = Long.MAX_VALUE;
            case TAB -> level.tabIndex = (level.tabIndex + 1) % level.tabs.size();
            case BACK_TAB -> level.tabIndex = Math.floorMod(level.tabIndex - 1, level.tabs.size());
            case ENTER -> openSelectedItem();
            case RIGHT -> {
                if (tab.screen.hasColumnCursor()) {
                    tab.moveColumns(1);
                } else {
                    openSelectedItem();
                }
            }
            case LEFT -> {
                if (tab.screen.hasColumnCursor() && tab.columnOffset > 0) {
                    tab.moveColumns(-1);
                } else {
                    closeLevel();
                }
            }
            case ESCAPE, BACKSPACE -> {
                if (tab.searchText.isEmpty()) {
                    closeLevel();
                } else {
                    tab.setSearchText("");
                }
            }
            case INTERRUPT, END_OF_INPUT, UNKNOWN -> {}
        }
    }

    private void openSelectedItem() {
        Supplier<Node> childFactory = getTab().childFactory;
        if (childFactory != null) {
            levels.add(new Level(childFactory.get()));
        }
    }

    private void closeLevel() {
        if (levels.size() > 1) {
            levels.removeLast();
        }
    }
}
