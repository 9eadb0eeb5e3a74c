package chainmail.io.gaugefile;

import static chainmail.io.gaugefile.SampleFields.distance;
import static chainmail.io.gaugefile.SampleFields.source;
import static chainmail.io.gaugefile.SampleFields.written;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import chainmail.io.field.GaugeField;
import chainmail.io.field.MemoryField;
import chainmail.io.study.Extents;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The dialects that other codes write and we do not. */
class HeaderVariantsTest {
  private static final Extents LATTICE = new Extents(5, 2, 3, 4);

  @ParameterizedTest
  @CsvSource({
    "3, 2, 4, big, 4D_SU3_GAUGE, ''",
    "3, 2, 4, big, 4D_SU3_GAUGE, IEEE32",
    "3, 2, 4, little, 4D_SU3_GAUGE, IEEE32",
    "3, 3, 8, little, 4D_SU3_GAUGE_3X3, IEEE64",
    "3, 3, 8, little, 4D_SU3_GAUGE_3x3, IEEE64SMALL",
    "2, 1, 8, little, 4D_SU2_GAUGE, IEEE64LITTLE",
    "2, 2, 8, big, 4D_SU2_GAUGE, IEEE64BIG",
    "4, 3, 8, big, 4D_SU4_GAUGE, IEEE64BIG"
  })
  void nersc(int colours, int rows, int bytes, String order, String type, String numbers) {
    MemoryField field = SampleFields.random(colours, LATTICE, 1);
    ByteOrder byteOrder = order.equals("big") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    Payload payload = new Payload(colours, LATTICE, rows, bytes, byteOrder);
    String checksum = payload.checksum(field, new PayloadSum.NerscSum()).replaceFirst("^0+", "");
    FieldFile file = SampleFields.open(nerscFile(payload, field, type, numbers, checksum));
    assertThat(file.verify().checksum()).isPresent();
    assertThat(distance(file.links(), field)).isLessThan(bytes == 4 ? 1e-6 : 1e-14);
  }

  @Test
  void aPlaceholderChecksumCanBeWaived() {
    MemoryField field = SampleFields.random(3, LATTICE, 1);
    byte[] bytes = nerscFile(Payload.of(field, 8), field, "4D_SU3_GAUGE_3x3", "IEEE64BIG", "none");
    assertThatThrownBy(() -> SampleFields.open(bytes).verify())
        .hasMessageContaining("wrong checksum");
    FieldHints waived =
        new FieldHints(Optional.empty(), OptionalInt.empty(), FieldHints.Checksums.IGNORE);
    assertThat(FieldFile.open(source(bytes), waived).verify().checksum()).isEmpty();
  }

  @Test
  void ildgWithReducedRowsAndMalformedXml() {
    MemoryField field = SampleFields.random(4, LATTICE, 2);
    String xml =
        "\n<?xml version=\"1.0?><!DOCTYPE a [<!ENTITY e SYSTEM \"absent.txt\">]>&e;"
            + "<field> su4gauge </field><rows>3</rows><precision> 64\n</precision>"
            + "<lx>2</lx><ly>3</ly><lz>4</lz><lt>5</lt>\0";
    byte[] bytes =
        written(
            out -> {
              Lime.writeText(out, "unknown-record", 0, "<lx>9</lx>");
              Lime.writeText(out, "ildg-format", 0, xml);
              data(out, "ildg", new Payload(4, LATTICE, 3, 8, ByteOrder.BIG_ENDIAN), field);
            });
    assertThat(distance(SampleFields.open(bytes).links(), field)).isLessThan(1e-14);
  }

  @Test
  void plainScidac() {
    MemoryField field = SampleFields.random(3, LATTICE, 3);
    String record = "<precision>D</precision><colors>3</colors><datacount>4</datacount>";
    byte[] bytes =
        written(
            out -> {
              Lime.writeText(out, "scidac-private-file-xml", 0, "<dims>2 3 4 5 </dims>");
              Lime.writeText(out, "scidac-private-record-xml", 0, record);
              data(out, "scidac", Payload.of(field, 8), field);
            });
    assertThat(distance(SampleFields.open(bytes).links(), field)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void aPayloadAloneNeedsHints(int numberBytes) {
    MemoryField field = SampleFields.random(2, LATTICE, 4);
    byte[] bytes = written(out -> data(out, "ildg", Payload.of(field, numberBytes), field));
    assertThatThrownBy(() -> SampleFields.open(bytes)).hasMessageContaining("--lattice");
    assertThat(distance(FieldFile.load(source(bytes), SampleFields.periodic(2, LATTICE)), field))
        .isLessThan(1e-6);
  }

  private static void data(OutputStream out, String family, Payload payload, GaugeField field)
      throws IOException {
    Lime.writeHeader(out, family + "-binary-data", 0, payload.bytes());
    payload.write(field, out);
  }

  private static byte[] nerscFile(
      Payload payload, GaugeField field, String type, String numbers, String checksum) {
    String header =
        "BEGIN_HEADER\nDIMENSION_4=5\nDIMENSION_1  =  2\r\nDIMENSION_2 = 3\nDIMENSION_3 = 4\n"
            + "note.text = a = b\nENSEMBLE_ID =\nDATATYPE = %s\nFLOATING_POINT = %s\n"
            + "CHECKSUM = %s\nEND_HEADER\n";
    return written(
        out -> {
          out.write(header.formatted(type, numbers, checksum).getBytes(US_ASCII));
          payload.write(field, out);
        });
  }
}
