<?xml version="1.0" encoding="UTF-8"?>
<!--
  Makes the JavaCC grammar: edits Calcite's template, then fills it in from config.fmpp and includes/. An edit that no
  longer matches the template fails the build with its name. Prefer a hook in config.fmpp to an override, and an
  override to a replacement.
-->
<project name="grammar" default="generate">
  <property name="template" location="${output.directory}/edited/Parser.jj"/>

  <macrodef name="override-production" description="Deletes a production, which includes/ defines instead.">
    <attribute name="name"/>
    <sequential>
      <local name="pattern"/>
      <property name="pattern" value="(?ms)^\w[^\n(]* @{name}\(.*?^\}\n\n"/>
      <local name="text"/>
      <loadfile property="text" srcFile="${template}" encoding="UTF-8"/>
      <fail message="Calcite's Parser.jj has no production @{name} to override">
        <condition>
          <not>
            <matches string="${text}" pattern="${pattern}"/>
          </not>
        </condition>
      </fail>
      <replaceregexp file="${template}" match="${pattern}" replace="" encoding="UTF-8"/>
    </sequential>
  </macrodef>

  <macrodef name="replace-text" description="Replaces every occurrence of some text.">
    <attribute name="name"/>
    <attribute name="text"/>
    <attribute name="with"/>
    <sequential>
      <fail message="The replacement @{name} does not match Calcite's Parser.jj, which lacks: @{text}">
        <condition>
          <not>
            <resourcecontains resource="${template}" substring="@{text}"/>
          </not>
        </condition>
      </fail>
      <replace file="${template}" token="@{text}" value="@{with}" encoding="UTF-8"/>
    </sequential>
  </macrodef>

  <target name="generate">
    <copy file="${output.directory}/templates/Parser.jj" tofile="${template}" overwrite="true"/>

    <!-- queries.ftl -->
    <override-production name="SqlSelect"/>
    <override-production name="FromQuery"/>
    <override-production name="AddSelectItem"/>
    <override-production name="LimitClause"/>
    <override-production name="OrderByLimitOpt"/>
    <override-production name="OffsetClause"/>
    <override-production name="FetchClause"/>
    <override-production name="LeafQuery"/>
    <override-production name="BinaryQueryOperator"/>
    <override-production name="RowConstructor"/>
    <override-production name="ExprOrJoinOrOrderedQuery"/>
    <!-- tables.ftl -->
    <override-production name="TableRef3"/>
    <override-production name="Tablesample"/>
    <override-production name="JoinTable"/>
    <override-production name="JoinType"/>
    <!-- pivots.ftl -->
    <override-production name="Pivot"/>
    <override-production name="Unpivot"/>
    <!-- operators.ftl -->
    <override-production name="PrefixRowOperator"/>
    <override-production name="RowExpressionExtension"/>
    <!-- calls.ftl -->
    <override-production name="BuiltinFunctionCall"/>
    <override-production name="JdbcFunctionCall"/>
    <override-production name="FunctionName"/>
    <override-production name="NamedFunctionCall"/>
    <override-production name="NamedCall"/>
    <override-production name="AddArg0"/>
    <override-production name="AddArg"/>
    <override-production name="WindowSpecification"/>

    <!-- Calcite takes // for a comment, and would read 7 // 2 as 7. -->
    <replace-text name="integer-division" text='("//"|"--")' with='"--"'/>
    <!-- Calcite would copy the operand of CASE x WHEN into each branch. -->
    <replace-text name="simple-case" text="SqlCase.createSwitched(" with="new SqlCase("/>
    <!-- Calcite takes quadratic time for a long chain of operators. -->
    <replace-text name="operator-chains" text="SqlParserUtil.toTree(" with="OperatorChains.toTree("/>
    <!-- These add a production of ours within one of Calcite's that has no hook. -->
    <replace-text name="like-escape" text="&lt;ESCAPE&gt; e = Expression3(ExprContext.ACCEPT_SUB_QUERY)" with="e = EscapeClause()"/>
    <replace-text name="materialized" text="definition = ParenthesizedExpression(" with="OptionalMaterialized() definition = ParenthesizedExpression("/>
    <replace-text name="columns" text="e = JdbcFunctionCall()" with="e = JdbcFunctionCall() | e = ColumnsExpression()"/>

    <taskdef name="fmpp" classname="fmpp.tools.AntTask"/>
    <fmpp configuration="${source.directory}/config.fmpp" sourceRoot="${output.directory}/edited" outputRoot="${output.directory}/filled"/>
    <!-- An unchanged grammar keeps its modification time, so that it is not compiled again. -->
    <copy todir="${output.directory}/grammar" overwrite="true">
      <fileset dir="${output.directory}/filled">
        <different targetdir="${output.directory}/grammar"/>
      </fileset>
    </copy>
  </target>
</project>
