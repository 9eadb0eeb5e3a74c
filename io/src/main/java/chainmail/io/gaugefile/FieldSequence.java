package chainmail.io.gaugefile;

import java.io.Serializable;

/** A field's place in its chain, as a NERSC header states it. Many programs write placeholders. */
public record FieldSequence(String chain, long number) implements Serializable {}
