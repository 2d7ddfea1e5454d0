#include "xlogistic/io/output_file.hpp"

#include <csignal>
#include <filesystem>
#include <string>

#include <doctest/doctest.h>
#ifdef __linux__
#include <sys/resource.h>
#endif

#include "io/temporary_folder.hpp"

namespace output_file_tests {

namespace fs = std::filesystem;
using doctest::Contains;
using xlogistic::Error;
using xlogistic::OutputFile;

void write(const fs::path& path, const std::string& text) {
  OutputFile file(path);
  file.stream() << text;
  file.commit();
}

TEST_CASE("an earlier file stays whole until the commit") {
  const TemporaryFolder folder;
  write(folder / "out", "earlier");
  const std::string small(50'000, 'a');
  const std::string large(200'000, 'b');
  OutputFile file(folder / "out");
  file.stream() << small << small << large << 1.5 << std::flush;
  CHECK(contents_of(folder / "out") == "earlier");
  file.commit();
  CHECK(contents_of(folder / "out") == small + small + large + "1.5");
  CHECK(folder.entries() == 1);
  CHECK_THROWS_WITH_AS(file.stream() << "more", Contains("already committed"), Error);
}

TEST_CASE("an output that is not committed leaves nothing") {
  const TemporaryFolder folder;
  OutputFile(folder / "out").stream() << "half" << std::flush;
  CHECK(folder.entries() == 0);

  {
    OutputFile file(folder / "out");
    fs::create_directory(folder / "out");
    CHECK_THROWS_WITH_AS(file.commit(), Contains("out: cannot write the file"), Error);
  }
  CHECK(folder.entries() == 1);
}

TEST_CASE("an output that cannot be written is refused when it is opened") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH_AS(OutputFile(folder / "none/out"), Contains("out: cannot write the file: No such"), Error);
  CHECK_THROWS_WITH_AS(OutputFile(folder / "none/"), Contains("cannot write the file"), Error);
  CHECK_THROWS_WITH_AS(OutputFile(folder / "."), Contains("cannot write the file"), Error);
  CHECK_THROWS_WITH_AS(OutputFile(folder / std::string(300, 'a')), Contains("cannot write the file"), Error);
  CHECK_THROWS_WITH_AS(OutputFile(""), Contains("is empty"), Error);
}

#ifdef __linux__

TEST_CASE("an unfinished output has no name, so a killed process leaves nothing") {
  const TemporaryFolder folder;
  const int probe = ::open((folder / ".").c_str(), O_TMPFILE | O_WRONLY, 0600);
  ::close(probe);
  OutputFile file(folder / "out");
  file.stream() << "half" << std::flush;
  CHECK(folder.entries() == (probe >= 0 ? 0 : 1));
}

TEST_CASE("an output keeps permissions and follows links") {
  const TemporaryFolder folder;
  fs::create_symlink("file", folder / "link");
  write(folder / "link", "first");
  fs::permissions(folder / "file", fs::perms{0640});
  write(folder / "link", "second");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(contents_of(folder / "file") == "second");
  CHECK(fs::status(folder / "file").permissions() == fs::perms{0640});

  fs::create_symlink("loop", folder / "loop");
  CHECK_THROWS_WITH_AS(OutputFile(folder / "loop"), Contains("symbolic links"), Error);
}

TEST_CASE("a pipe is written in place") {
  const TemporaryFolder folder;
  REQUIRE(::mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const int reader = ::open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  write(folder / "pipe", "text");
  std::string received(4, ' ');
  CHECK(::read(reader, received.data(), received.size()) == 4);
  ::close(reader);
  CHECK(received == "text");
  CHECK(fs::is_fifo(folder / "pipe"));
}

TEST_CASE("a link to a descriptor, as /dev/stdout is, appends where the shell would") {
  const TemporaryFolder folder;
  write(folder / "log", "earlier ");
  const int descriptor = ::open((folder / "log").c_str(), O_WRONLY | O_APPEND);
  fs::create_symlink("/proc/self/fd/" + std::to_string(descriptor), folder / "stdout");
  write(folder / "stdout", "later");
  CHECK(::write(descriptor, "!", 1) == 1);
  ::close(descriptor);
  CHECK(contents_of(folder / "log") == "earlier later!");
}

TEST_CASE("a write that the system refuses names the reason and loses nothing") {
  const TemporaryFolder folder;
  write(folder / "out", "earlier");
  OutputFile file(folder / "out");
  // A cap on the size of files stands for a full disk.
  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit capped{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &capped);
  std::string message;
  try {
    file.stream() << std::string(100'000, 'a');
  } catch (const Error& error) {
    message = error.what();
  }
  ::setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  CHECK(message == (folder / "out").string() + ": cannot write the file: File too large");
  CHECK_THROWS_WITH_AS(file.commit(), message.c_str(), Error);
  CHECK(contents_of(folder / "out") == "earlier");
}

#endif

}  // namespace output_file_tests
