package io.ringway.benchmarks;

import io.ringway.benchmarks.veth.VethBenchmark;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "veth",
    description =
        "Compares Ringway on AF_XDP with spinning kernel UDP, on a veth pair of its own. Needs"
            + " root, iproute2 and sockperf.")
final class VethCommand extends Subcommand {
  @Mixin private JvmOptions jvms = new JvmOptions();

  @Override
  public Integer call() throws IOException {
    return VethBenchmark.run(jvms.jvms(command()), out(), this::progress) ? 0 : 1;
  }
}
