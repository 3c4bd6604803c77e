package io.ringway.conformance.containers;

import static io.ringway.conformance.containers.Container.PORT;
import static io.ringway.conformance.containers.Engine.DEFAULT_FOLDER;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.kinds.Kind;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which folder is used, who may meet in it, and what is left there. */
@Tag("slow")
class FolderIT {
  private static final String SERVER = "10.1.0.3";
  private static final int CLIENT_UID = 54_321;
  private static final int SERVER_UID = 54_322;

  @AutoClose private final Engine engine = new Engine();
  private NetworkNamespace clientHost;
  private NetworkNamespace serverHost;

  @BeforeEach
  void layTheBridge() throws IOException {
    Network network = engine.network();
    clientHost = network.host("10.1.0.2");
    serverHost = network.host(SERVER);
  }

  @Test
  void theDefaultFolderIsNeverMade() throws Exception {
    Conversation talk =
        call(
            engine.container(clientHost).withNoVolume(),
            engine.container(serverHost).withNoVolume());

    talk.assertOnKernel(Reason.REMOTE_PEER);
    for (End end : talk.ends()) {
      assertThat(end.container.fileAt("/run")).isEmptyDirectory();
    }
  }

  @Test
  void aNamedFolderThatIsMissingIsReportedAndNotMade() throws Exception {
    Conversation talk =
        call(
            named(engine.container(clientHost).withNoVolume()),
            named(engine.container(serverHost).withNoVolume()));

    talk.assertOnKernel(Reason.RENDEZVOUS_UNUSABLE);
    for (End end : talk.ends()) {
      assertThat(end.container.fileAt("/run")).isEmptyDirectory();
      assertThat(end.container.child.standardError())
          .containsOnlyOnce(DEFAULT_FOLDER + " is not a folder");
    }
  }

  @Test
  void aFolderThatEveryoneMayWriteToIsRefusedUnlessItIsNamed() throws Exception {
    openTheFolderToAll();
    Conversation refused = call(engine.container(clientHost), engine.container(serverHost));

    refused.assertOnKernel(Reason.RENDEZVOUS_UNUSABLE);
    assertThat(engine.sharedFiles()).isEmpty();
    for (End end : refused.ends()) {
      assertThat(end.container.child.standardError())
          .contains("set ringway.rendezvous.dir=" + DEFAULT_FOLDER);
      end.container.child.finish();
    }

    call(named(engine.container(clientHost)), named(engine.container(serverHost))).assertOnRings();
  }

  @Test
  void eachContainerMayMountTheFolderAtItsOwnPathThatNoSocketAddressHolds() throws Exception {
    call(
            mountedAt("/run/" + "c".repeat(120), clientHost),
            mountedAt("/run/" + "server/".repeat(30) + "s", serverHost))
        .assertOnRings();
  }

  @ParameterizedTest(name = "trusting: {0}")
  @ValueSource(strings = {"neither", "client", "server"})
  void usersThatDoNotBothTrustTheOtherStayOnTheKernel(String trusting) throws Exception {
    callAsTwoUsers(trusting.equals("client"), trusting.equals("server"))
        .assertOnKernel(Reason.UNTRUSTED_UID);
  }

  @Test
  void usersThatTrustEachOtherGetRings() throws Exception {
    callAsTwoUsers(true, true).assertOnRings();
  }

  @Test
  void aServerMayStartAfterItsClientAndStartAgainAfterACrash() throws Exception {
    Container client = engine.container(clientHost).start();
    for (int life = 0; life < 2; life++) {
      assertThat(client.ask("connect", Kind.CHANNEL, SERVER + ":" + PORT)).contains("refused");
      Container server = engine.container(serverHost).start().listen();
      Conversation talk = client.call(SERVER, server);
      talk.assertOnRings();

      server.crash();

      client.run("end", talk.client.number);
      assertThat(engine.sharedFiles()).hasSize(1);
    }
  }

  @Test
  void aClientThatKeepsCrashingRemovesWhatItLeftBefore() throws Exception {
    Container server = engine.container(serverHost).start().listen();
    List<Path> litter = List.of();
    for (int life = 0; life < 3; life++) {
      Container client = engine.container(clientHost).start();
      // The server asks only those with its client's address, so it is not the one that cleans up.
      Conversation talk = client.call(life % 2 == 0 ? SERVER : "fd00:1::3", server);
      talk.assertOnRings();
      assertThat(engine.sharedFiles()).hasSize(1).noneMatch(litter::contains);

      client.crash();

      server.run("end", talk.server.number);
      litter = ageTheFiles();
      assertThat(litter).hasSize(1);
    }
  }

  @Test
  void aServerRemovesTheSocketsOfTheDeadAndKeepsThoseOfTheLiving() throws Exception {
    Container living = engine.container(clientHost).start();
    Container doomed = engine.container(clientHost).start();
    Container server = engine.container(serverHost).start().listen().listen(Kind.CHANNEL, PORT + 1);
    living.call(SERVER, server).assertOnRings();
    List<Path> ofTheLiving = ageTheFiles();
    doomed.call(SERVER, server).assertOnRings();
    doomed.crash();
    assertThat(ageTheFiles()).hasSize(2);

    // The client knows no server at this port, so the server has to ask in the folder.
    new Conversation(living.connect(Kind.CHANNEL, SERVER, PORT + 1), server.accept(PORT + 1))
        .assertOnRings();

    assertThat(engine.sharedFiles()).isEqualTo(ofTheLiving);
    living.child.finish();
    assertThat(engine.sharedFiles()).as("after an orderly exit").isEmpty();
  }

  private static Conversation call(Engine.Spec client, Engine.Spec server) throws Exception {
    return client.start().call(SERVER, server.start().listen());
  }

  private Conversation callAsTwoUsers(boolean clientTrusts, boolean serverTrusts) throws Exception {
    openTheFolderToAll();
    Engine.Spec client = asUser(CLIENT_UID, clientHost);
    Engine.Spec server = asUser(SERVER_UID, serverHost);
    return call(
        clientTrusts ? client.set("trust.uids", SERVER_UID) : client,
        serverTrusts ? server.set("trust.uids", CLIENT_UID) : server);
  }

  private Engine.Spec asUser(int uid, NetworkNamespace host) throws IOException {
    return named(engine.container(Jvm.on(Jdk.first()).ringway().in(host).asUser(uid)));
  }

  private static Engine.Spec named(Engine.Spec container) {
    return container.set("rendezvous.dir", DEFAULT_FOLDER);
  }

  private Engine.Spec mountedAt(String path, NetworkNamespace host) throws IOException {
    return engine.container(host).mount(engine.sharedVolume(), path).set("rendezvous.dir", path);
  }

  private void openTheFolderToAll() throws IOException {
    Command.run("chmod", "1777", engine.sharedVolume().toString());
  }

  /** A young socket is never removed, since its process may be about to listen. */
  private List<Path> ageTheFiles() throws IOException {
    List<Path> files = engine.sharedFiles();
    for (Path file : files) {
      Command.run("touch", "--no-create", "--date=1 minute ago", file.toString());
    }
    return files;
  }
}
