package weir.flink;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Checks a job's library, and makes a jar of it and this host. It needs none of Flink's classes.
 */
public final class Packer {
  /** In the jar: the job's name, then its default values, as fields. */
  static final String JOB = "weir/job.bin";

  /** Java has loaded these already, so a job must use the machine's own. */
  private static final Pattern SYSTEM =
      Pattern.compile("lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so.*");

  private static final Pattern NEEDED = Pattern.compile("(?m)^\\s*(\\S+) => (/.*) \\(0x\\w+\\)$");

  private static final Pattern SECRET = Pattern.compile("(?i)[^=]*(password|secret|token)[^=]*=");

  private Packer() {}

  /** Takes the library, the jar, the job's name, and any NAME=VALUE. Exits as weir does. */
  public static void main(String[] args) throws InterruptedException, URISyntaxException {
    try {
      Path library = Path.of(args[0]);
      List<String> words = List.of(args).subList(2, args.length);
      for (String word : words) {
        if (SECRET.matcher(word).lookingAt()) {
          String name = word.substring(0, word.indexOf('='));
          System.err.println(
              "weir: warning: the jar holds the value of " + name + ": give it to flink run");
        }
      }
      Native.load(library);
      pack(library, Path.of(args[1]).toAbsolutePath(), words, check(words));
    } catch (Native.Failure e) {
      System.err.println("weir: " + e.getMessage());
      System.exit(e.status);
    } catch (IOException e) {
      System.err.println("weir: cannot make " + args[1] + ": " + e);
      System.exit(1);
    }
  }

  /** Returns whether the job may use Kafka. */
  private static boolean check(List<String> words) {
    try {
      Plan plan = new Plan(words.subList(1, words.size()), true);
      for (Plan.Entry warning : plan.withRole("warning")) {
        System.err.println("weir: warning: " + warning.get("text"));
      }
      return plan.usesKafka();
    } catch (Native.Failure e) {
      if (e.status == 2) {
        throw e;
      }
      System.err.println(
          "weir: warning: the job cannot be checked until it is run, or is given its values here: "
              + e.getMessage());
      return true;
    }
  }

  private static void pack(Path library, Path jar, List<String> words, boolean kafka)
      throws IOException, InterruptedException, URISyntaxException {
    checkReplaceable(jar);
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "weir.flink.Main");
    Path host = Path.of(Packer.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path draft = jar.resolveSibling("." + jar.getFileName() + ProcessHandle.current().pid());
    try {
      try (OutputStream file = Files.newOutputStream(draft);
          JarOutputStream out = new JarOutputStream(file, manifest)) {
        out.setLevel(Deflater.BEST_SPEED);
        addClasses(out, host);
        Fields job = new Fields();
        words.forEach(job::put);
        add(out, JOB, job.take());
        addLibraries(out, library);
        if (kafka) {
          addJars(out, host.resolveSibling("kafka"));
        }
      }
      Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** A slip such as -o job.spl must not cost a file. */
  private static void checkReplaceable(Path jar) throws IOException {
    if (!Files.exists(jar) || (Files.isRegularFile(jar) && Files.size(jar) == 0)) {
      return;
    }
    try {
      new ZipFile(jar.toFile()).close();
    } catch (IOException e) {
      throw new Native.Failure(2, jar + " exists and is no jar: name another file with -o");
    }
  }

  private static void addClasses(JarOutputStream out, Path host) throws IOException {
    try (ZipFile classes = new ZipFile(host.toFile())) {
      for (ZipEntry entry : Collections.list(classes.entries())) {
        if (entry.getName().endsWith(".class")) {
          add(out, entry.getName(), classes.getInputStream(entry).readAllBytes());
        }
      }
    }
  }

  private static void addLibraries(JarOutputStream out, Path library)
      throws IOException, InterruptedException {
    Map<String, Path> libraries = new LinkedHashMap<>(Map.of("libjob.so", library));
    Process ldd =
        new ProcessBuilder("ldd", library.toAbsolutePath().toString())
            .redirectErrorStream(true)
            .start();
    String listing = Fields.string(ldd.getInputStream().readAllBytes());
    if (ldd.waitFor() != 0) {
      throw new IOException("ldd failed: " + listing);
    }
    for (Matcher line = NEEDED.matcher(listing); line.find(); ) {
      if (!SYSTEM.matcher(line.group(1)).matches()) {
        libraries.put(line.group(1), Path.of(line.group(2)));
      }
    }
    for (Map.Entry<String, Path> each : libraries.entrySet()) {
      add(out, Native.FOLDER + each.getKey(), Files.readAllBytes(each.getValue()));
    }
    add(out, Native.LIST, String.join("\n", libraries.keySet()).getBytes(StandardCharsets.UTF_8));
  }

  /** Flink puts the jars in a job's lib folder on its class path. */
  private static void addJars(JarOutputStream out, Path folder) throws IOException {
    try (Stream<Path> jars = Files.list(folder)) {
      for (Path jar : jars.sorted().toList()) {
        add(out, "lib/" + jar.getFileName(), Files.readAllBytes(jar));
      }
    }
  }

  private static void add(JarOutputStream out, String name, byte[] content) throws IOException {
    out.putNextEntry(new ZipEntry(name));
    out.write(content);
  }
}
