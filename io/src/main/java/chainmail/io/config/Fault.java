package chainmail.io.config;

import java.io.Serializable;

/**
 * One thing that is wrong with the input.
 *
 * @param file empty if the input did not come from a file
 * @param line counted from 1; 0 if there is none
 * @param key the path of the key, such as {@code theory.fermions.0.mass}; may be empty
 */
public record Fault(String file, int line, String key, String reason) implements Serializable {
  @Override
  public String toString() {
    String place = file.isEmpty() ? "" : file + (line > 0 ? ":" + line : "") + ": ";
    return place + (key.isEmpty() ? "" : key + ": ") + reason;
  }
}
