package chainmail.io.store;

import java.io.IOException;

/** A file that is needed is lost or changed. */
public final class DamagedFileException extends IOException {
  private final Damage damage;

  public DamagedFileException(Damage damage) {
    super(damage.toString());
    this.damage = damage;
  }

  public Damage damage() {
    return damage;
  }
}
