package io.parquetjdbc.tests;

/** A top-level record, which {@link RecordMappingTest} defines in a class loader of its own. */
record UnloadableRecord(long id, String name) {}
