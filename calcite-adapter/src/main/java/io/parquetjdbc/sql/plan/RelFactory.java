package io.parquetjdbc.sql.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.metadata.RelMetadataQueryBase;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Creates Calcite's nodes, with columns of type ANY. It calls their constructors, since their {@code create} methods
 * derive traits through the metadata classes.
 */
record RelFactory(RelOptCluster cluster, RelDataType anyType) {
    static RelFactory create() {
        RelDataTypeFactory typeFactory = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new RexBuilder(typeFactory));
        // Creating a cluster sets this thread-local, which would retain the driver's class loader on a server thread.
        RelMetadataQueryBase.THREAD_PROVIDERS.remove();
        return new RelFactory(cluster, OpaqueOperatorTable.createAnyType(typeFactory));
    }

    RelDataType createRowType(int columnCount) {
        List<RelDataTypeField> fields = new ArrayList<>();
        for (int i = 0; i < columnCount; i++) {
            fields.add(new RelDataTypeFieldImpl("c" + i, i, anyType));
        }
        return new RelRecordType(fields);
    }

    RexNode createColumnReference(int index) {
        return new RexInputRef(index, anyType);
    }

    RexNode createCall(SqlOperator opaqueOperator, List<RexNode> operands) {
        RelDataType type = OpaqueOperatorTable.getReturnType(opaqueOperator, cluster.getTypeFactory());
        return cluster.getRexBuilder().makeCall(type, opaqueOperator, operands);
    }

    RelNode createSingleRow() {
        return new LogicalValues(cluster, cluster.traitSet(), createRowType(0), ImmutableList.of(ImmutableList.of()));
    }

    RelNode createFilter(RelNode input, RexNode condition) {
        return new LogicalFilter(cluster, cluster.traitSet(), input, condition, ImmutableSet.of());
    }

    /** Returns {@code input} itself if {@code values} are exactly its columns. */
    RelNode createProject(RelNode input, List<RexNode> values) {
        boolean isIdentity =
                input instanceof LogicalProject && input.getRowType().getFieldCount() == values.size();
        for (int i = 0; isIdentity && i < values.size(); i++) {
            isIdentity = values.get(i) instanceof RexInputRef column && column.getIndex() == i;
        }
        return isIdentity
                ? input
                : new LogicalProject(
                        cluster,
                        cluster.traitSet(),
                        List.of(),
                        input,
                        values,
                        createRowType(values.size()),
                        ImmutableSet.of());
    }

    /** Groups {@code input} by its first {@code keyCount} columns. */
    RelNode createAggregate(RelNode input, int keyCount, List<AggregateCall> calls) {
        return new LogicalAggregate(
                cluster, cluster.traitSet(), List.of(), input, ImmutableBitSet.range(keyCount), null, calls);
    }
}
