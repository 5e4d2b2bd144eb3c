#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>

#include "io/output.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

namespace fs = std::filesystem;

class Files : public InFolder {
 protected:
  fs::path append_gzipped(const std::string& name, std::string_view text) {
    gzFile file = gzopen((folder / name).c_str(), "ab");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return folder / name;
  }

  std::string read_refusal(std::string_view bytes, const ReadOptions& options = {}) {
    return refusal([&] { read_table(save("table", bytes), options); });
  }

  [[nodiscard]] std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(folder), {}); }

  /// Writes a small file and one past the process's limit on file size, which stands in for a full disk.
  void write_past_limit() {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = 4096;
    setrlimit(RLIMIT_FSIZE, &limit);
    write_files(
        std::array{OutputFile{folder / "a", "new"}, OutputFile{folder / "b", std::string(10'000, 'x')}});
  }
};

TEST_F(Files, ATableCarriesItsFilesHash) {
  EXPECT_EQ(read_table(save("t.csv", "a\n1\n")).sha256,
            "309b0e45a73d3fc5325e2b6ed0a01ef8b9cde6b05a5633c1f893f970d52bfddc");
}

TEST_F(Files, GzipIsReadWholeOrRefused) {
  append_gzipped("t.gz", "a,b\n1,2\n");
  const fs::path path = append_gzipped("t.gz", "3,4\n");
  EXPECT_EQ(to_csv(read_table(path)), "a,b\n1,2\n3,4\n");
  EXPECT_THAT(read_refusal(contents_of(path).substr(0, 20)), HasSubstr("cut-off gzip"));
  const std::string megabyte = contents_of(append_gzipped("ones.gz", std::string(1 << 20, '1')));
  std::string bomb;
  for (int i = 0; i < 1000; ++i) bomb += megabyte;
  EXPECT_THAT(read_refusal(bomb), HasSubstr("times its size"));
}

TEST_F(Files, TextInGzipsHeaderIsKeptForTheSearchAndTextAfterItIsRefused) {
  const std::string plain = contents_of(append_gzipped("t.gz", "a,b\n1,2\n"));
  std::string named = plain;
  named[3] = 8 | 16;  // A name and a comment follow the header.
  named.insert(10, std::string("ann.csv\0From Bo Chan\0", 21));
  EXPECT_THAT(read_table(save("named", plain + named)).left_out, ElementsAre("ann.csv", "From Bo Chan"));
  EXPECT_THAT(read_refusal(plain + "Bo Chan"), HasSubstr("damaged"));
}

TEST_F(Files, OtherEncodingsNeedTheOption) {
  const std::string wide("\xff\xfe\xe9\0\n\0\x31\0", 8);
  EXPECT_THAT(read_refusal("\xe9\n1\n"), HasSubstr("--encoding"));
  EXPECT_THAT(read_refusal(wide), HasSubstr("--encoding"));
  EXPECT_EQ(to_csv(read_table(save("t", "\xe9\n1\n"), {"windows-1252"})), "é\n1\n");
  EXPECT_EQ(to_csv(read_table(save("t", wide), {"UTF-16"})), "é\n1\n");
  EXPECT_EQ(to_csv(read_table(save("t", "\ufeffé\n1\n"), {"windows-1252"})), "é\n1\n");
  // This converter holds each letter back until it knows that no accent follows.
  EXPECT_EQ(to_csv(read_table(save("t", "x\nanna"), {"windows-1258"})), "x\nanna\n");
  EXPECT_THAT(read_refusal("a\n1\n", {"klingon"}), HasSubstr("is not known"));
}

TEST_F(Files, WhatIsNotATableIsRefusedWithTheRemedy) {
  EXPECT_THAT(read_refusal("PAR1....PAR1"), HasSubstr("pip install pyarrow"));
  EXPECT_THAT(read_refusal("PK\x03\x04...."), HasSubstr("pip install python-calamine"));
  EXPECT_THAT(read_refusal("[{\"a\": 1}]"), HasSubstr("save it as CSV"));
  EXPECT_THAT(read_refusal("a,b\n"), HasSubstr("no rows"));
  EXPECT_THAT(read_refusal("$FL2" + std::string(100, ' ')), HasSubstr("cannot be read"));
  fs::create_directory(folder / "empty");
  EXPECT_THAT(refusal([&] { read_table(folder / "empty"); }), HasSubstr("holds no table"));
  EXPECT_THAT(refusal([&] { read_table(folder / "none"); }), HasSubstr("No such file"));
  fs::resize_file(save("huge", ""), std::size_t{5} << 30);
  EXPECT_THAT(refusal([&] { read_table(folder / "huge"); }), HasSubstr("4 GiB"));
}

TEST_F(Files, AnOutputMayNotBeAnInputUnderAnyName) {
  const fs::path input = save("in.csv", "x");
  fs::create_symlink(input, folder / "soft");
  fs::create_hard_link(input, folder / "hard");
  const auto refused = [&](const std::vector<fs::path>& outputs) {
    return refusal([&] { check_outputs(outputs, {&input, 1}); });
  };
  for (const char* name : {"in.csv", "soft", "hard", "new/../in.csv"}) {
    EXPECT_THAT(refused({folder / name}), HasSubstr("would replace the input")) << name;
  }
  EXPECT_THAT(refused({folder / "a", folder / "./a"}), HasSubstr("two outputs"));
  EXPECT_THAT(refused({input / "a"}), HasSubstr("Not a directory"));
  EXPECT_THAT(refused({folder}), HasSubstr("Is a directory"));
  EXPECT_EQ(refused({folder / "new/deep/a"}), "");
  EXPECT_EQ(entries(), 3);
}

TEST_F(Files, AnUnwritableFolderIsRefusedBeforeTheWork) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write anywhere";
  fs::permissions(folder, fs::perms::owner_write, fs::perm_options::remove);
  EXPECT_THAT(refusal([&] { check_outputs(std::array{folder / "out/a"}, {}); }),
              HasSubstr("Permission denied"));
  fs::permissions(folder, fs::perms::owner_write, fs::perm_options::add);
}

TEST_F(Files, WritingMakesFoldersAndKeepsPersonalFilesPrivate) {
  const fs::path records = save("records", "old");
  write_files(std::array{OutputFile{folder / "new/a", "text"}, OutputFile{records, "rows", true}});
  EXPECT_EQ(contents_of(folder / "new/a"), "text");
  EXPECT_EQ(contents_of(records), "rows");
  EXPECT_EQ(fs::status(records).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(entries(), 2);
}

TEST_F(Files, AReplacedFileKeepsItsGroupAndWhoMayReadIt) {
  std::array<gid_t, 64> groups{};
  const gid_t group =
      geteuid() == 0 ? 4242 : groups[std::max(1, getgroups(groups.size(), groups.data())) - 1];
  const fs::path path = save("report", "old");
  if (group == getegid() || chown(path.c_str(), -1, group) != 0) GTEST_SKIP() << "this user has one group";
  chmod(path.c_str(), 0640);
  write_files(std::array{OutputFile{path, "new"}});
  struct stat status {};
  stat(path.c_str(), &status);
  EXPECT_EQ(status.st_gid, group);
  EXPECT_EQ(status.st_mode & 0777, 0640);
}

TEST_F(Files, AFullDiskOrAKillInMidWriteLeavesEverythingAsItWas) {
  save("a", "old");
  const auto fill_disk = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    _exit(refusal([&] { write_past_limit(); }).find("free some space") != std::string::npos ? 0 : 1);
  };
  EXPECT_EXIT(fill_disk(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(entries(), 1);
  const auto die_in_mid_write = [&] {
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    write_past_limit();
  };
  EXPECT_EXIT(die_in_mid_write(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(contents_of(folder / "a"), "old");
  EXPECT_FALSE(fs::exists(folder / "b"));
}

}  // namespace
}  // namespace synthwatch::table_tests
