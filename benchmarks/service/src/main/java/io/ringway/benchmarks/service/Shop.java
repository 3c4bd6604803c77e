package io.ringway.benchmarks.service;

import java.io.IOException;
import java.net.Proxy;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A Spring MVC service on Tomcat. Its three clients are all built on java.net.Socket. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@RestController
class Shop {
  /** As large as Boot's JDBC pool. Both HTTP clients would keep five connections. */
  private static final int POOL_SIZE = 10;

  private final HttpClient apache =
      HttpClients.custom()
          .setConnectionManager(
              PoolingHttpClientConnectionManagerBuilder.create()
                  .setMaxConnPerRoute(POOL_SIZE)
                  .build())
          .build();
  private final OkHttpClient okHttp =
      new OkHttpClient.Builder()
          .proxy(Proxy.NO_PROXY)
          .connectionPool(new ConnectionPool(POOL_SIZE, 5, TimeUnit.MINUTES))
          .build();
  private final JdbcTemplate database;
  private final String catalogue;

  Shop(JdbcTemplate database, @Value("${catalogue.url}") String catalogue) {
    this.database = database;
    this.catalogue = catalogue;
  }

  /** Answers with a line from each query and each call. */
  @GetMapping("/products/{id}")
  String product(@PathVariable("id") int id) throws IOException {
    return String.join(
        "\n",
        database.queryForObject("SELECT name FROM product WHERE id = ?", String.class, id),
        database.queryForObject("SELECT amount FROM stock WHERE product = ?", String.class, id),
        byApache(catalogue + "/description/" + id),
        byOkHttp(catalogue + "/reviews/" + id));
  }

  private String byApache(String url) throws IOException {
    return apache.execute(new HttpGet(url), new BasicHttpClientResponseHandler());
  }

  private String byOkHttp(String url) throws IOException {
    try (Response response = okHttp.newCall(new Request.Builder().url(url).build()).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("unexpected reply: " + response);
      }
      return response.body().string();
    }
  }
}
