package io.ringway.benchmarks.service;

import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A WebFlux service on Reactor Netty, which picks the epoll transport by itself. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
@RestController
class Catalogue {
  private static final int PHRASES = 25;

  /** Boot would otherwise prefer the Tomcat that the shop puts on the class path. */
  @Bean
  NettyReactiveWebServerFactory server() {
    return new NettyReactiveWebServerFactory();
  }

  @GetMapping("/{page}/{id}")
  Mono<String> page(@PathVariable("page") String page, @PathVariable("id") int id) {
    return Mono.just((page + " of " + id + ".").repeat(PHRASES));
  }
}
