package io.ringway.frameworks;

import java.net.InetSocketAddress;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.h2.tools.Server;

/** A query that selects its own parameter, from H2's driver to its TCP server. */
final class JdbcEcho implements Echo {
  private static final String DATABASE = "mem:echo";

  @Override
  public int serve(InetSocketAddress address) throws SQLException {
    System.setProperty("h2.bindAddress", address.getHostString());
    // A remote client may not make a database.
    DriverManager.getConnection("jdbc:h2:" + DATABASE + ";DB_CLOSE_DELAY=-1").close();
    return Server.createTcpServer("-tcpPort", "0").start().getPort();
  }

  @Override
  public Client connect(InetSocketAddress server) throws SQLException {
    String url =
        "jdbc:h2:tcp://%s:%d/%s".formatted(server.getHostString(), server.getPort(), DATABASE);
    PreparedStatement query =
        DriverManager.getConnection(url).prepareStatement("SELECT CAST(? AS VARBINARY)");
    return request -> {
      query.setBytes(1, request);
      try (ResultSet rows = query.executeQuery()) {
        return rows.next() ? rows.getBytes(1) : new byte[0];
      }
    };
  }
}
