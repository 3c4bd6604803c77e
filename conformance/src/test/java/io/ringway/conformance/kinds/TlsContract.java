package io.ringway.conformance.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.ringway.conformance.harness.Background;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** SSLSocket, which reads its socket's timeout, available() and linger as it goes. */
class TlsContract extends Fixture {
  private static SSLContext context;

  @BeforeAll
  static void trustOwnCertificate() throws Exception {
    X509Bundle own =
        new CertificateBuilder()
            .subject("CN=localhost")
            .setIsCertificateAuthority(true)
            .buildSelfSigned();
    context = SSLContext.getInstance("TLS");
    context.init(
        own.toKeyManagerFactory().getKeyManagers(),
        new TrustManager[] {own.toTrustManager()},
        null);
  }

  @Test
  void carriesCheckedBytesBothWaysAndEndsCleanly() throws Exception {
    Pair<SocketEnd> pair = securePair();

    transfer(pair.near(), pair.far(), 300_000);
    transfer(pair.far(), pair.near(), 300_001);
    pair.near().close();

    assertThat(pair.far().isAtEnd()).isTrue();
  }

  @Test
  void aTimeoutLeavesTheSessionUsable() throws Exception {
    Pair<SocketEnd> pair = securePair();
    pair.near().socket().setSoTimeout(10);

    assertThatThrownBy(() -> pair.near().receive(1)).isInstanceOf(SocketTimeoutException.class);

    pair.near().socket().setSoTimeout(0);
    pair.greet();
  }

  @Test
  void aCloseFreesABlockedReader() throws Exception {
    Pair<SocketEnd> pair = securePair();
    Background<Boolean> reader = Background.blockedIn(pair.near()::isAtEnd);

    pair.near().close();

    // The JDK shuts the input and then closes, and the reader may meet either.
    assertThat(catchThrowable(() -> assertThat(reader.result()).isTrue()))
        .matches(failure -> failure == null || failure instanceof SocketException);
    assertThat(pair.far().isAtEnd()).isTrue();
  }

  @Test
  void startsOnASocketThatHasCarriedPlainText() throws Exception {
    Pair<SocketEnd> plain =
        untouchedPair(
                SocketEnd.listen(new ServerSocket()),
                address -> SocketEnd.connect(new Socket(), address))
            .proven();
    Socket near = plain.near().socket();
    SSLSocketFactory factory = context.getSocketFactory();

    Pair<SocketEnd> secure =
        shakeHands(
            new Pair<>(
                new SocketEnd(factory.createSocket(near, "localhost", near.getPort(), true)),
                new SocketEnd(factory.createSocket(plain.far().socket(), null, true))));

    transfer(secure.near(), secure.far(), 50_000);
  }

  private Pair<SocketEnd> securePair() throws Exception {
    return shakeHands(
            untouchedPair(
                SocketEnd.listen(context.getServerSocketFactory().createServerSocket()),
                address -> SocketEnd.connect(context.getSocketFactory().createSocket(), address)))
        .proven();
  }

  private static Pair<SocketEnd> shakeHands(Pair<SocketEnd> pair) throws Exception {
    Background<Void> server = Background.run(((SSLSocket) pair.far().socket())::startHandshake);
    ((SSLSocket) pair.near().socket()).startHandshake();
    server.result();
    return pair;
  }
}
