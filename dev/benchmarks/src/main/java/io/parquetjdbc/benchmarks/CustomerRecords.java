package io.parquetjdbc.benchmarks;

import static io.parquetjdbc.benchmarks.RecordWorkload.createAvroRecord;

import dev.hardwood.row.PqList;
import dev.hardwood.row.PqMap;
import dev.hardwood.row.StructAccessor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Nested records: the structs, lists and maps of the table {@code customers}. */
final class CustomerRecords implements RecordWorkload<CustomerRecords.Customer> {
    private static final Schema POSITION = SchemaBuilder.record("Position")
            .fields()
            .requiredDouble("latitude")
            .requiredDouble("longitude")
            .endRecord();
    private static final Schema ADDRESS = SchemaBuilder.record("Address")
            .fields()
            .optionalString("street")
            .optionalString("city")
            .requiredInt("zip")
            .name("position")
            .type()
            .optional()
            .type(POSITION)
            .endRecord();
    private static final Schema ORDER = SchemaBuilder.record("Order")
            .fields()
            .optionalString("sku")
            .requiredInt("quantity")
            .requiredDouble("price")
            .endRecord();
    private static final Schema SCHEMA = SchemaBuilder.record("Customer")
            .fields()
            .requiredLong("id")
            .optionalString("name")
            .name("address")
            .type()
            .optional()
            .type(ADDRESS)
            .name("tags")
            .type()
            .optional()
            .array()
            .items()
            .stringType()
            .name("orders")
            .type()
            .optional()
            .array()
            .items(ORDER)
            .name("attributes")
            .type()
            .optional()
            .map()
            .values()
            .stringType()
            .endRecord();

    record Position(double latitude, double longitude) {}

    record Address(String street, String city, int zip, Position position) {}

    record Order(String sku, int quantity, double price) {}

    record Customer(
            long id,
            String name,
            @Nullable Address address,
            List<String> tags,
            List<Order> orders,
            Map<String, String> attributes) {}

    @Override
    public Class<Customer> getRecordClass() {
        return Customer.class;
    }

    @Override
    public Customer readRecord(StructAccessor row) {
        Address address = null;
        if (!row.isNull(2)) {
            StructAccessor fields = row.getStruct(2);
            StructAccessor position = fields.getStruct(3);
            address = new Address(
                    fields.getString(0),
                    fields.getString(1),
                    fields.getInt(2),
                    new Position(position.getDouble(0), position.getDouble(1)));
        }
        PqList orderList = row.getList(4);
        List<Order> orders = new ArrayList<>(orderList.size());
        for (StructAccessor order : orderList.structs()) {
            orders.add(new Order(order.getString(0), order.getInt(1), order.getDouble(2)));
        }
        PqMap entries = row.getMap(5);
        Map<String, String> attributes = LinkedHashMap.newLinkedHashMap(entries.size());
        for (PqMap.Entry entry : entries.getEntries()) {
            attributes.put(entry.getStringKey(), entry.getStringValue());
        }
        return new Customer(
                row.getLong(0),
                row.getString(1),
                address,
                new ArrayList<>(row.getList(3).strings()),
                orders,
                attributes);
    }

    @Override
    public Schema getAvroSchema() {
        return SCHEMA;
    }

    @Override
    public GenericRecord toAvro(Customer customer) {
        Address address = customer.address();
        return createAvroRecord(
                SCHEMA,
                customer.id(),
                customer.name(),
                address == null
                        ? null
                        : createAvroRecord(
                                ADDRESS,
                                address.street(),
                                address.city(),
                                address.zip(),
                                createAvroRecord(
                                        POSITION,
                                        address.position().latitude(),
                                        address.position().longitude())),
                customer.tags(),
                customer.orders().stream()
                        .map(order -> createAvroRecord(ORDER, order.sku(), order.quantity(), order.price()))
                        .toList(),
                customer.attributes());
    }

    @Override
    public double computeDigest(Customer customer) {
        double digest = (double) customer.id() + customer.name().length();
        Address address = customer.address();
        if (address != null) {
            digest += address.street().length()
                    + address.city().length()
                    + address.zip()
                    + address.position().latitude()
                    + address.position().longitude();
        }
        for (String tag : customer.tags()) {
            digest += tag.length();
        }
        for (Order order : customer.orders()) {
            digest += order.sku().length() + order.quantity() + order.price();
        }
        for (Map.Entry<String, String> attribute : customer.attributes().entrySet()) {
            digest += attribute.getKey().length() + attribute.getValue().length();
        }
        return digest;
    }
}
