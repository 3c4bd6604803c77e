package io.ringway.benchmarks.service;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.tools.Server;

/** H2's TCP server, with products 1000 to 1999 in memory. */
final class Database {
  static final String USER = "shop";
  private static final String NAME = "mem:shop";

  private Database() {}

  static String url(int port) {
    return "jdbc:h2:tcp://127.0.0.1:" + port + "/" + NAME;
  }

  static int start() throws SQLException {
    // H2 would listen on every address.
    System.setProperty("h2.bindAddress", "127.0.0.1");
    try (Connection local =
            DriverManager.getConnection("jdbc:h2:" + NAME + ";DB_CLOSE_DELAY=-1", USER, "");
        Statement statement = local.createStatement()) {
      statement.execute(
          "CREATE TABLE product(id INT PRIMARY KEY, name VARCHAR)"
              + " AS SELECT X, 'product ' || X FROM SYSTEM_RANGE(1000, 1999)");
      statement.execute(
          "CREATE TABLE stock(product INT PRIMARY KEY, amount INT)"
              + " AS SELECT id, 2 * id FROM product");
    }
    return Server.createTcpServer("-tcpPort", "0").start().getPort();
  }
}
