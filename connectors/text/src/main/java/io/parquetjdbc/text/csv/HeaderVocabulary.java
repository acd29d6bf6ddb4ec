package io.parquetjdbc.text.csv;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognizes the words that are common in column names, and rare in values. */
final class HeaderVocabulary {
    private static final Pattern WORD_BOUNDARY = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");

    private static final Set<String> WORDS = Set.of("""
            abbr abbreviation account action address alias album animal answer area artist attribute author branch brand \
            capital category channel city class client code color colour column comment company contact content \
            continent country county course currency customer date definition department description destination \
            district division domain email employee english event field file first firstname from fruit gender genre \
            grade group id industry input iso item job key keyword kind label language last lastname level link \
            location manager manufacturer meaning member message model month name nationality note number option \
            organization origin output owner parent path person phone place player position priority product project \
            province question reason region result role school section sector segment sex size sku source species \
            state status store student subject supplier surname symbol tag target task team term text ticker title to \
            topic town translation type unit url user username value vendor word \
            abstract app body born caption child command context dept desc dst env error filename flag folder format \
            function guest headline hostname host instruction intent lang lemma locale login method mode module nickname \
            object package password pattern phrase platform pos predicate prefix prompt property query \
            relation response review sentence sentiment service setting slug src street subcategory suffix summary \
            synonym table token userid variable version zone \
            имя город страна название фамилия тип код \
            abteilung artikel beschreibung bezeichnung firma kategorie kunde land nachname ort produkt stadt vorname \
            catégorie libellé nom pays produit prénom région société ville \
            apellido categoria categoría cidade città ciudad cliente codice cognome código estado nombre nome paese \
            país producto produto provincia achternaam naam plaats voornaam""".split(" "));

    /** Chinese, Japanese and Korean headings, whose scripts do not separate words. */
    private static final Pattern EAST_ASIAN_WORD =
            Pattern.compile("名前|氏名|姓名|名称|名稱|都市|城市|住所|地址|种类|種類|类别|类型|备注|備考|内容|商品|部門|部门|이름|도시|주소");

    private HeaderVocabulary() {}

    /** Whether {@code cell} has such a word, or its plural in -s. */
    static boolean containsNameWord(String cell) {
        return EAST_ASIAN_WORD.matcher(cell).find()
                || WORD_BOUNDARY
                        .splitAsStream(cell)
                        .map(word -> word.toLowerCase(Locale.ROOT))
                        .anyMatch(word -> WORDS.contains(word)
                                || (word.endsWith("s") && WORDS.contains(word.substring(0, word.length() - 1))));
    }
}
