package chainmail.io.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import chainmail.io.BadInputException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
  @ParameterizedTest
  @CsvSource({
    "/data/a b, /data/a b",
    "/data/100%20, /data/100%20",
    "file:/data/a b, /data/a b",
    "FILE:///data/a%20b#1, /data/a b#1",
    "file://localhost/data, /data",
    "hdfs://node:8020/a b, hdfs://node:8020/a b"
  })
  void takesPathsAndUrisAsTyped(String typed, String address) {
    assertThat(Location.of(typed, Map.of()).address()).isEqualTo(address);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs:///runs/a b", "hdfs:/runs/a b"})
  void anAddressWithoutANameNodeGetsTheDefaultOne(String typed) {
    assertThat(Location.of(typed, Map.of("fs.defaultFS", "hdfs://node:8020/")).address())
        .isEqualTo("hdfs://node:8020/runs/a b");
    assertThatThrownBy(() -> Location.of(typed, Map.of()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("names no name node");
  }

  @Test
  void aRelativePathIsFixedWhereTheDriverStands() {
    assertThat(Location.of("beta:2", Map.of())).isEqualTo(Location.of(Path.of("beta:2")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3a://bucket/run", "gs://bucket/run", "abfss://c@account/run"})
  void refusesObjectStoresWithTheReason(String typed) {
    assertThatThrownBy(() -> Location.of(typed, Map.of()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("atomic rename");
  }
}
