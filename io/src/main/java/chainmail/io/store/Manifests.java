package chainmail.io.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import chainmail.io.NewerFormatException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Records as JSON files whose first line holds the format version and a checksum of the rest. */
public final class Manifests {
  /** The version of the whole layout. Raise it when an older release would misread a study. */
  private static final int FORMAT = 2;

  static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern VERSION = Pattern.compile("\\{\\s*\"format\"\\s*:\\s*(\\d{1,9})");
  private static final Pattern WHOLE =
      Pattern.compile("(?s)\\{\"format\":\\d+,\"crc32c\":\"(\\w+)\",\"body\":\n(.*)}\n");

  private Manifests() {}

  public static byte[] encode(Record body) throws IOException {
    String json = JSON.writeValueAsString(body);
    return ("{\"format\":"
            + FORMAT
            + ",\"crc32c\":\""
            + crc(json.getBytes(UTF_8))
            + "\",\"body\":\n")
        .concat(json + "}\n")
        .getBytes(UTF_8);
  }

  public static <R extends Record> R read(Storage storage, String file, Class<R> type)
      throws IOException {
    return JSON.readValue(body(storage, file), type);
  }

  /** The JSON of the record in a file, verified. */
  static String body(Storage storage, String file) throws IOException {
    String text = new String(storage.read(file), UTF_8);
    Matcher version = VERSION.matcher(text);
    if (version.lookingAt() && Integer.parseInt(version.group(1)) > FORMAT) {
      throw new NewerFormatException(storage.name(file), version.group(1), FORMAT);
    }
    Matcher whole = WHOLE.matcher(text);
    if (!whole.matches() || !whole.group(1).equals(crc(whole.group(2).getBytes(UTF_8)))) {
      throw new DamagedFileException(Damage.changed(storage.name(file)));
    }
    return whole.group(2);
  }

  /** The version that a file was written in; 0 if it does not say. */
  static int format(Storage storage, String file) throws IOException {
    Matcher version = VERSION.matcher(new String(storage.read(file), UTF_8));
    return version.lookingAt() ? Integer.parseInt(version.group(1)) : 0;
  }

  public static String crc(byte[] bytes) {
    Checksum sum = new CRC32C();
    sum.update(bytes);
    return hex(sum);
  }

  public static String hex(Checksum sum) {
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }
}
