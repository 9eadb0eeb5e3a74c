package chainmail.driver.sql;

import chainmail.driver.output.Rows;
import chainmail.io.BadInputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** Turns Spark's results into printable rows. */
public final class Queries {
  private Queries() {}

  /** A query that Spark cannot parse or resolve is bad input. */
  public static Rows run(SparkSession spark, String query) {
    try {
      requireReading(spark, query);
      return collect(spark.sql(query));
    } catch (AnalysisException e) {
      throw new BadInputException(e.getSimpleMessage(), e);
    }
  }

  /** Spark runs a command as soon as it sees one, and could write into a study with it. */
  private static void requireReading(SparkSession spark, String query) throws AnalysisException {
    ParserInterface parser = spark.sessionState().sqlParser();
    if (!parser.parsePlan(query).nodeName().matches("(Describe|Show|Explain).*")) {
      try {
        parser.parseQuery(query);
      } catch (ParseException e) {
        throw new BadInputException(
            "sql: only reads; it takes a query, or DESCRIBE, SHOW or EXPLAIN. To store a result, redirect --format csv or json.",
            e);
      }
    }
  }

  static Rows collect(Dataset<Row> result) {
    return new Rows(
        Arrays.asList(result.columns()),
        result.collectAsList().stream().map(Queries::cells).toList());
  }

  private static List<Object> cells(Row row) {
    return IntStream.range(0, row.size()).mapToObj(column -> plain(row.get(column))).toList();
  }

  /** A row's accessors are the one way from Scala's collections to Java's that all Sparks share. */
  private static Object plain(Object value) {
    Map<Object, Object> members = new LinkedHashMap<>();
    if (value instanceof Row struct) {
      String[] names = struct.schema().fieldNames();
      IntStream.range(0, names.length).forEach(i -> members.put(names[i], plain(struct.get(i))));
      return members;
    } else if (value instanceof scala.collection.Map<?, ?>) {
      RowFactory.create(value).getJavaMap(0).forEach((k, v) -> members.put(k, plain(v)));
      return members;
    } else if (value instanceof scala.collection.Seq<?>) {
      return RowFactory.create(value).getList(0).stream().map(Queries::plain).toList();
    }
    return value;
  }
}
