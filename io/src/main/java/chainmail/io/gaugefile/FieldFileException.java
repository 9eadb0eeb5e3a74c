package chainmail.io.gaugefile;

import chainmail.io.BadInputException;
import java.io.IOException;

/** A gauge file that cannot be used. The message is "file: cause". */
public final class FieldFileException extends BadInputException {
  private static final long serialVersionUID = 1;

  public FieldFileException(String file, String cause) {
    super(file + ": " + cause);
  }

  FieldFileException(String file, IOException cause) {
    super(file + ": cannot be read: " + cause, cause);
  }
}
