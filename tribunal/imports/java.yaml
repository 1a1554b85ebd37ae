# What the import check knows about libraries on the JVM. `src/analysis/index/imports/packages.rs` explains each key.
# A library's name is the first distinctive segment of its package.
# `standard` also has the libraries that so many artifacts depend on that a build rarely declares them.
standard: >
  java javax jakarta jdk sun javafx android androidx dalvik kotlin kotlinx scala groovy com.sun com.android org.w3c
  org.xml org.ietf org.omg org.gradle org.jetbrains org.intellij com.intellij org.slf4j ch.qos org.jspecify
  org.checkerframework org.reactivestreams org.aopalliance org.aspectj org.objectweb net.bytebuddy org.yaml org.json
  annotations annotation common commons errorprone logging log4j http hc hamcrest jboss codehaus joda netty okio
  protobuf fasterxml jackson tools micrometer reactor api auth gson
manifests: [pom.xml, build.gradle, build.gradle.kts]
supplements: ["*.gradle", "*.gradle.kts", "*.versions.toml", "*.lockfile", gradle.properties, ivy.xml, "buildSrc/**/*.kt"]
providers:
  assertj: starter-test
  catalina: tomcat starter-web starter-webmvc
  coyote: tomcat starter-web starter-webmvc
  feign: openfeign
  hibernate: jpa validation panache
  ibatis: mybatis
  jayway: starter-test
  jetty: javalin sparkjava dropwizard
  junit: starter-test
  lettuce: data-redis
  microprofile: quarkus
  mockito: starter-test
  okhttp3: okhttp retrofit
  retrofit2: retrofit
  smallrye: quarkus
  springframework: spring
  swagger: springdoc springfox knife4j
  tomcat: starter-web starter-webmvc
  vertx: quarkus
  zaxxer: hikaricp jdbc jpa mybatis
