package io.ringway.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Reads the properties file that {@code ringway.config} names. */
final class SettingsFile {
  static final int MAX_BYTES = Units.MIB;

  private SettingsFile() {}

  /** The file's keys and values in order, with repeats. */
  static List<Map.Entry<String, String>> read(Assignment config) {
    try (InputStream in = new FileInputStream(config.value())) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw unusable(config, "it is larger");
      }
      return parse(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      throw unusable(config, "it is not UTF-8");
    } catch (InvalidSettingException e) {
      throw e;
    } catch (IOException | IllegalArgumentException e) {
      throw unusable(config, String.valueOf(e.getMessage()));
    }
  }

  private static List<Map.Entry<String, String>> parse(String text) throws IOException {
    List<Map.Entry<String, String>> entries = new ArrayList<>();
    Properties collector =
        new Properties() {
          private static final long serialVersionUID = 1;

          @Override
          public synchronized @Nullable Object put(Object key, Object value) {
            entries.add(Map.entry((String) key, withoutComment((String) value)));
            return null;
          }
        };
    // Editors and web pages leave byte order marks and no-break spaces, which nobody can see.
    collector.load(new StringReader(text.replace("\ufeff", "").replace('\u00a0', ' ')));
    return entries;
  }

  private static String withoutComment(String value) {
    int hash = (" " + value.replace('\t', ' ')).indexOf(" #");
    return hash < 0 ? value : value.substring(0, hash);
  }

  private static InvalidSettingException unusable(Assignment config, String cause) {
    return config.invalid(
        Setting.CONFIG,
        "a readable UTF-8 properties file of at most "
            + Units.formatSize(MAX_BYTES)
            + " bytes, but: "
            + Text.printable(cause));
  }
}
