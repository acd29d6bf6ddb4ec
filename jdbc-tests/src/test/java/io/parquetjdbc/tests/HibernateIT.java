package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.ScrollMode;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.Transaction;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.cfg.Configuration;
import org.hibernate.tool.schema.spi.SchemaManagementException;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hibernate with its PostgreSQL dialect, on the shaded jar. It creates the tables itself. */
class HibernateIT {
    @TempDir
    static Path directory;

    @AutoClose
    private static SessionFactory factory;

    public enum Status {
        OPEN,
        PAID
    }

    @Entity(name = "Customer")
    public static class Customer {
        @Id
        long id;

        @Version
        int version;

        @Column(nullable = false, unique = true)
        String name;

        UUID token;
        List<String> tags;

        @JdbcTypeCode(SqlTypes.JSON)
        @Column(columnDefinition = "json")
        String profile;

        @OneToMany(mappedBy = "customer")
        List<Purchase> purchases;
    }

    @Entity(name = "Purchase")
    public static class Purchase {
        @Id
        long id;

        @ManyToOne(fetch = FetchType.LAZY)
        Customer customer;

        @Enumerated(EnumType.STRING)
        Status status;

        BigDecimal amount;
        Instant paidAt;
        LocalDate day;
    }

    @BeforeAll
    static void createTables() {
        factory = new Configuration()
                .addAnnotatedClasses(Customer.class, Purchase.class)
                .setProperty(
                        "jakarta.persistence.jdbc.url", "jdbc:parquet:" + directory + "?writable=true&timeZone=UTC")
                .setProperty("jakarta.persistence.database-product-name", "PostgreSQL")
                .setProperty("jakarta.persistence.database-major-version", 16)
                .setProperty("hibernate.hbm2ddl.auto", "create")
                .setProperty("hibernate.hbm2ddl.default_constraint_mode", "NO_CONSTRAINT")
                .setProperty("hibernate.hbm2ddl.halt_on_error", true)
                .setProperty("hibernate.jdbc.batch_size", 100)
                .buildSessionFactory();
        factory.inTransaction(session -> {
            List<Customer> customers = List.of(createCustomer(1, "Ada", "vip"), createCustomer(2, "Bob", "new"));
            customers.forEach(session::persist);
            for (int id = 1; id <= 5; id++) {
                session.persist(createPurchase(id, customers.get(id % 2)));
            }
        });
    }

    private static Customer createCustomer(long id, String name, String tag) {
        Customer customer = new Customer();
        customer.id = id;
        customer.name = name;
        customer.token = new UUID(id, id);
        customer.tags = List.of(tag);
        customer.profile = "{\"age\": 3" + id + "}";
        return customer;
    }

    private static Purchase createPurchase(int id, Customer customer) {
        Purchase purchase = new Purchase();
        purchase.id = id;
        purchase.customer = customer;
        purchase.status = id < 4 ? Status.PAID : Status.OPEN;
        purchase.amount = BigDecimal.valueOf(150L * id, 2);
        purchase.paidAt = Instant.parse("2024-03-0" + id + "T10:00:00.123456Z");
        purchase.day = LocalDate.of(2024, 3, id);
        return purchase;
    }

    /** Runs {@code action} and rolls it back, so that the tests are independent. */
    private static void runAndRollBack(Consumer<Session> action) {
        try (Session session = factory.openSession()) {
            Transaction transaction = session.beginTransaction();
            try {
                action.accept(session);
            } finally {
                transaction.rollback();
            }
        }
    }

    @Test
    void validatesTheSchema() throws SQLException {
        factory.getSchemaManager().validateMappedObjects();
        try (Connection connection = Sql.connect(directory, "writable")) {
            connection.createStatement().execute("ALTER TABLE Purchase RENAME day TO renamed");
            try {
                assertThatThrownBy(factory.getSchemaManager()::validateMappedObjects)
                        .isInstanceOf(SchemaManagementException.class)
                        .hasMessageContaining("missing column [day]");
            } finally {
                connection.createStatement().execute("ALTER TABLE Purchase RENAME renamed TO day");
            }
        }
    }

    @Test
    void loadsEntitiesAndLazyAssociations() {
        runAndRollBack(session -> {
            Customer customer = session.find(Customer.class, 1L);
            assertThat(customer)
                    .usingRecursiveComparison()
                    .ignoringFields("purchases")
                    .isEqualTo(createCustomer(1, "Ada", "vip"));
            assertThat(customer.purchases)
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("customer")
                    .containsExactlyInAnyOrder(createPurchase(2, customer), createPurchase(4, customer));
        });
    }

    @Test
    void scrollsInBothDirections() {
        runAndRollBack(session -> {
            try (ScrollableResults<Purchase> purchases = session.createSelectionQuery(
                            "from Purchase order by id", Purchase.class)
                    .scroll(ScrollMode.SCROLL_INSENSITIVE)) {
                assertThat(purchases.last()).isTrue();
                assertThat(purchases.get().id).isEqualTo(5);
                assertThat(purchases.scroll(-3)).isTrue();
                assertThat(purchases.get().id).isEqualTo(2);
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            select name from Customer where array_contains(tags, 'vip')                        => [[Ada]]
            select id from Purchase order by amount desc limit 2 offset 1                      => [[4], [3]]
            select customer.name, sum(amount) from Purchase where status = PAID group by 1 order by 1 => [[Ada, 3.00], [Bob, 6.00]]
            select format(paidAt as 'yyyy-MM-dd HH'), day + 2 day from Purchase where id = 1   => [[2024-03-01 10, 2024-03-03]]
            select locate('a', name, 2), size(purchases) from Customer c where name ilike 'a%' => [[3, 2]]
            """)
    void runsHql(String hql, String expectedRows) {
        runAndRollBack(session -> assertThat(Arrays.deepToString(
                        session.createSelectionQuery(hql, Object[].class).list().toArray()))
                .isEqualTo(expectedRows));
    }

    @Test
    void updatesAndDeletesRows() {
        runAndRollBack(session -> {
            session.find(Customer.class, 1L).name = "Eve";
            session.remove(session.find(Purchase.class, 5L));
            assertThat(session.createMutationQuery("update Purchase set amount = amount * 2 where status = OPEN")
                            .executeUpdate())
                    .isEqualTo(1);
            session.flush();
            session.clear();
            assertThat(session.find(Customer.class, 1L))
                    .extracting("name", "version")
                    .containsExactly("Eve", 1);
            assertThat(session.find(Purchase.class, 4L).amount).isEqualTo("12.00");
            assertThat(session.find(Purchase.class, 5L)).isNull();
        });
    }

    @Test
    void detectsAStaleVersion() {
        runAndRollBack(session -> {
            Customer customer = session.find(Customer.class, 2L);
            session.createMutationQuery("update versioned Customer set name = 'Bo' where id = 2")
                    .executeUpdate();
            customer.name = "Robert";
            assertThatThrownBy(session::flush).isInstanceOf(OptimisticLockException.class);
        });
    }
}
