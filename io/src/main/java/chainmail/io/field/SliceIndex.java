package chainmail.io.field;

import chainmail.io.study.Extents;

/** Where links lie within a slice of a {@link GaugeField}. */
public record SliceIndex(int colours, Extents extents) {
  public static SliceIndex of(GaugeField field) {
    return new SliceIndex(field.colours(), field.extents());
  }

  public int sites() {
    return (int) extents.spatialVolume();
  }

  /** The doubles of one link. */
  public int linkLength() {
    return 2 * colours * colours;
  }

  public int site(int x, int y, int z) {
    return (x * extents.y() + y) * extents.z() + z;
  }

  /** The index of the first double of U_mu at a site. */
  public int link(int site, int mu) {
    return (4 * site + mu) * linkLength();
  }

  /** The site one step (+1 or -1) along mu; along time it is the same site of another slice. */
  public int neighbour(int site, int mu, int step) {
    if (mu == 0) {
      return site;
    }
    int from = coordinate(site, mu);
    return site + (Math.floorMod(from + step, extents.along(mu)) - from) * stride(mu);
  }

  public int coordinate(int site, int k) {
    return site / stride(k) % extents.along(k);
  }

  /** Names a link in a message. */
  public String describe(int t, int site, int mu) {
    String space = coordinate(site, 1) + ", " + coordinate(site, 2) + ", " + coordinate(site, 3);
    return "the link along " + "txyz".charAt(mu) + " at (t, x, y, z) = (" + t + ", " + space + ")";
  }

  private int stride(int k) {
    return k == 3 ? 1 : k == 2 ? extents.z() : extents.y() * extents.z();
  }
}
