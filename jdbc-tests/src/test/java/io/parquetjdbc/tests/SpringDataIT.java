package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jdbc.core.dialect.JdbcDialect;
import org.springframework.data.jdbc.core.dialect.JdbcPostgresDialect;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.repository.ListCrudRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** Spring Data JDBC with its PostgreSQL dialect, on the shaded jar. */
class SpringDataIT {
    public record Purchase(
            @Id Long id,
            @Version Integer version,
            String city,
            UUID token,
            Instant paidAt,
            LocalDate day,
            List<String> tags,
            List<Item> items) {
        Purchase withCity(String newCity) {
            return new Purchase(id, version, newCity, token, paidAt, day, tags, items);
        }
    }

    public record Item(String product, BigDecimal price) {}

    public interface PurchaseRepository extends ListCrudRepository<Purchase, Long> {
        Page<Purchase> findByCityIgnoreCase(String city, Pageable page);

        List<Purchase> findByPaidAtAfterAndCityStartingWith(Instant paidAt, String prefix);
    }

    @Configuration(proxyBeanMethods = false)
    @EnableJdbcRepositories(considerNestedRepositories = true)
    static class RepositoryConfiguration extends AbstractJdbcConfiguration {
        @Bean
        @Override
        public JdbcDialect jdbcDialect(NamedParameterJdbcOperations operations) {
            return JdbcPostgresDialect.INSTANCE;
        }
    }

    private static Purchase createPurchase(long id) {
        return new Purchase(
                id,
                null,
                id % 2 == 0 ? "Lima" : "Oslo",
                new UUID(id, id),
                Instant.ofEpochSecond(id),
                LocalDate.ofEpochDay(id),
                List.of("vip", "t" + id),
                List.of(new Item("tea", new BigDecimal("1.50")), new Item("cake", BigDecimal.valueOf(id, 2))));
    }

    @Test
    void repositorySavesFindsAndDeletesAggregates(@TempDir Path directory) {
        DataSource dataSource = new DriverManagerDataSource("jdbc:parquet:" + directory + "?writable");
        new JdbcTemplate(dataSource)
                .batchUpdate(
                        """
                CREATE TABLE purchase (id bigint, version int, city text, token uuid, paid_at timestamptz, day date, tags text[])
                """,
                        "CREATE TABLE item (purchase bigint, purchase_key int, product text, price numeric(9, 2))");
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.registerBean(NamedParameterJdbcTemplate.class, () -> new NamedParameterJdbcTemplate(dataSource));
            context.registerBean(
                    "transactionManager", JdbcTransactionManager.class, () -> new JdbcTransactionManager(dataSource));
            context.register(RepositoryConfiguration.class);
            context.refresh();
            PurchaseRepository repository = context.getBean(PurchaseRepository.class);

            List<Purchase> saved = repository.saveAll(LongStream.rangeClosed(1, 5)
                    .mapToObj(SpringDataIT::createPurchase)
                    .toList());
            assertThat(repository.findById(2L)).contains(saved.get(1));
            Page<Purchase> page = repository.findByCityIgnoreCase(
                    "OSLO", PageRequest.of(0, 2, Sort.by("day").descending()));
            assertThat(page).containsExactly(saved.get(4), saved.get(2));
            assertThat(page.getTotalElements()).isEqualTo(3);
            assertThat(repository.findByPaidAtAfterAndCityStartingWith(Instant.ofEpochSecond(2), "Li"))
                    .containsExactly(saved.get(3));

            Purchase moved = repository.save(saved.getFirst().withCity("Bern"));
            assertThatThrownBy(() -> repository.save(saved.getFirst()))
                    .isInstanceOf(OptimisticLockingFailureException.class);
            repository.deleteAllById(List.of(2L, 3L, 4L));
            assertThat(repository.findAll()).containsExactlyInAnyOrder(moved, saved.get(4));
            assertThat(repository.existsById(2L)).isFalse();
        }
    }
}
