package io.ringway.internal.spi;

/** The words in which the cases of {@link LinkContract} are written. */
public interface LinkCases {
  LinkFixture fixture();

  default Link near() {
    return fixture().near().link();
  }

  default Link far() {
    return fixture().far().link();
  }

  default void settle() {
    fixture().settle();
  }

  /** Switches the direction from near to far. A case calls it once. */
  default LinkFlow outward() {
    return new LinkFlow(fixture(), fixture().near(), fixture().far());
  }

  /** Switches the direction from far to near. A case calls it once. */
  default LinkFlow inward() {
    return new LinkFlow(fixture(), fixture().far(), fixture().near());
  }
}
