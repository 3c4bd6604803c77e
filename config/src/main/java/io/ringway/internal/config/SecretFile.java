package io.ringway.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and checks the fabric's shared secret. */
final class SecretFile {
  private static final int MIN_BYTES = 32;
  private static final int MAX_BYTES = 64 * Units.KIB;

  /** Editors add a byte order mark and line ends, which must not make two copies differ. */
  private static final Pattern TEXT = Pattern.compile("(?:\\xef\\xbb\\xbf)?([\\p{Print}\\s]*+)");

  private SecretFile() {}

  static byte[] read(Path file, Assignment assignment) {
    String need;
    try {
      PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
      String mode = PosixFilePermissions.toString(attributes.permissions());
      if (!attributes.isRegularFile()) {
        need = "a regular file, which this is not";
      } else if (!mode.endsWith("------")) {
        need = "a file that only its owner may use, but its mode is " + mode + "; run chmod 600";
      } else if (attributes.size() > MAX_BYTES) {
        need = "a file of at most " + MAX_BYTES + " bytes, but it has " + attributes.size();
      } else {
        byte[] secret = normalised(Files.readAllBytes(file));
        if (secret.length >= MIN_BYTES) {
          return secret;
        }
        need = "a secret of at least " + MIN_BYTES + " bytes, but it has " + secret.length;
      }
    } catch (NoSuchFileException e) {
      need = "a file that exists";
    } catch (AccessDeniedException e) {
      need = "a file that this user may read";
    } catch (IOException e) {
      need = "a file that can be read, but: " + Text.printable(e.toString());
    }
    throw assignment.invalid(Setting.FABRIC_SECRET_FILE, need);
  }

  private static byte[] normalised(byte[] bytes) {
    Matcher text = TEXT.matcher(new String(bytes, ISO_8859_1));
    return text.matches() ? text.group(1).strip().replace("\r", "").getBytes(ISO_8859_1) : bytes;
  }
}
