package io.ringway.internal.stats.runlog;

import io.ringway.internal.stats.runlog.Container.Content;
import io.ringway.internal.stats.runlog.RunLog.Run;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.DataFormatException;

/** Writes a run log, and reads one back as far as it is sound. */
public final class RunLogFile {
  static final int MAX_FILE_BYTES = 64 << 20;

  private static final int MAX_NAME_CHARS = 80;

  private final Container container;
  private final byte[] scratch;
  private final Consumer<String> damage;
  private final Set<Region> partial = EnumSet.noneOf(Region.class);
  private final Set<Region> missing = EnumSet.noneOf(Region.class);

  private RunLogFile(Container container, byte[] scratch, Consumer<String> damage) {
    this.container = container;
    this.scratch = scratch;
    this.damage = damage;
  }

  /** Makes a file that only this user can open, and that has its name only once it is whole. */
  public static Path write(RunLog log, Path folder) throws IOException {
    byte[] bytes = encode(log);
    Files.createDirectories(folder);
    Path draft = Files.createTempFile(folder, ".", ".part");
    try {
      try (OutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(bytes);
      }
      return Files.move(draft, folder.resolve(name(log.process().get(0))));
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Reports each damaged region in one line, and throws if the file as a whole is refused. */
  public static RunLog read(InputStream in, Consumer<String> damage) throws IOException {
    byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
    if (bytes.length > MAX_FILE_BYTES) {
      throw new IOException("too large for a run log: over " + (MAX_FILE_BYTES >> 20) + " MiB");
    }
    return decode(bytes, new byte[Container.MAX_INFLATED_BYTES], damage);
  }

  static byte[] encode(RunLog log) throws IOException {
    List<Content> regions = new ArrayList<>();
    for (Region region : Region.values()) {
      ByteBuffer records = ByteBuffer.wrap(Regions.encode(log, region));
      regions.add(new Content(region.type, log.partial().contains(region), records));
    }
    return Container.pack(regions);
  }

  static RunLog decode(byte[] bytes, byte[] scratch, Consumer<String> damage) throws IOException {
    return new RunLogFile(new Container(bytes), scratch, damage).log();
  }

  private RunLog log() throws IOException {
    return new RunLog(
        records(Region.PROCESS, Regions::run),
        records(Region.SETTINGS, Regions::setting),
        records(Region.TOTALS, Regions::total),
        records(Region.PEERS, Regions::traffic),
        records(Region.PORTS, Regions::traffic),
        records(Region.MESSAGE_SIZES, Regions::sizes),
        records(Region.TIMELINE, Regions::interval),
        records(Region.REASONS, Regions::reason),
        records(Region.ANOMALIES, Regions::incident),
        partial,
        missing);
  }

  private <T> List<T> records(Region region, RecordReader.Parser<T> parser) throws IOException {
    try {
      Content content = container.unpack(region.type, scratch);
      List<T> records = RecordReader.records(content.records(), Regions.maxRecords(region), parser);
      if (content.partial()) {
        partial.add(region);
      }
      return records;
    } catch (OverLimitException e) {
      throw new IOException("region '" + region.key() + "' has " + e.getMessage(), e);
    } catch (DataFormatException e) {
      missing.add(region);
      damage.accept("region '" + region.key() + "' is damaged: " + e.getMessage());
      return List.of();
    }
  }

  private static String name(Run run) {
    String who = namePart(run.name()) + "-" + namePart(run.host());
    return who + "-" + run.pid() + "-" + run.startMillis() + ".rwlog";
  }

  /** Text that needs no quoting in a shell, and is neither a hidden file nor an option. */
  private static String namePart(String text) {
    String end = text.substring(Math.max(0, text.length() - MAX_NAME_CHARS));
    return end.replaceAll("^[.-]|[^A-Za-z0-9._-]", "_");
  }
}
