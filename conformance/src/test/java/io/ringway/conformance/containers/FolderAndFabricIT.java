package io.ringway.conformance.containers;

import static io.ringway.conformance.containers.Engine.DEFAULT_FOLDER;

import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Containers that have both a rendezvous folder and a fabric that reaches the peer. */
@Tag("slow")
class FolderAndFabricIT {
  @AutoClose private final Engine engine = new Engine();

  @Test
  void aPeerInTheFolderGetsSharedMemory() throws Exception {
    callWithServerOn(engine.sharedVolume()).assertTakes("shm");
  }

  @Test
  void aPeerThatIsNotInTheFolderGetsTheFabric() throws Exception {
    callWithServerOn(engine.newVolume()).assertTakes("ucx");
  }

  private Conversation callWithServerOn(Path volume) throws Exception {
    FabricHosts hosts = engine.own(new FabricHosts());
    Container client = engine.container(hosts.onFar(Jvm.on(Jdk.first()).ringway())).start();
    Container server =
        engine
            .container(hosts.onNear(Jvm.on(Jdk.first()).ringway()))
            .mount(volume, DEFAULT_FOLDER)
            .start();
    return client.warmUp().call(FabricHosts.NEAR, server.warmUp().listen());
  }
}
