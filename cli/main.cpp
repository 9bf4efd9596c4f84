// The command line of `warpside`.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/grpc.h"
#include "cli/load/load.h"
#include "cli/options.h"

namespace warpside::cli {
namespace {

constexpr int kSomeLineFailed = 1;

constexpr const char* kStreamingHelp = R"(
Reads one item a line on standard input, and prints one result a line, in order. Values are hex,
separated by spaces, and blank lines are skipped. A bad line prints "error: CAUSE" in its place and
the rest go on. The exit status is 1 if any line failed, and 2 if the command could not run.)";

constexpr const char* kChainHelp =
    R"(The kernel is P + [SCALAR]Q. BASIS is x(P), x(Q) and x(P - Q), end to end or as three values, or -
for the field's own. SCALAR starts with 0x.
This is no way to agree on a secret: the images of a basis reveal the scalar.
)";

constexpr const char* kFormsHelp = R"(The forms are:
  hex            the set's own bytes
  integers       e1,e2,... or the coefficient A, in decimal
and for curves alone, in hex:
  little-endian  A, as sibc writes it
  big-endian     A, as the demo of the CSIDH reference code prints it
  montgomery     A * 2^(8n) mod p in n little-endian bytes, as highctidh and CIRCL write it
  reversed       those bytes in reverse, as csidh-p512-util prints a secret
)";

// A dump would hold keys. This also keeps the user's other processes from reading this one's memory.
void forbid_core_dumps() {
  const rlimit none{0, 0};
  if (setrlimit(RLIMIT_CORE, &none) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot turn core dumps off");
}

class CommandLine {
 public:
  // Defining every option of every command takes over a millisecond, so this stops once it has the named one.
  explicit CommandLine(std::string_view named) {
    app_.set_version_flag("--version", WARPSIDE_VERSION);
    app_.require_subcommand(1);
    app_.get_formatter()->column_width(34);
    const auto is_named = [&](const CLI::App* command) { return command->get_name() == named; };
    for (const auto add_commands :
         {&CommandLine::add_key_commands, &CommandLine::add_raw_actions, &CommandLine::add_params,
          &CommandLine::add_convert, &CommandLine::add_chain_commands, &CommandLine::add_serve,
          &CommandLine::add_held_key_commands, &CommandLine::add_bench, &CommandLine::add_load}) {
      (this->*add_commands)();
      if (!app_.get_subcommands(is_named).empty()) break;
    }
    for (CLI::App* command : app_.get_subcommands({})) {
      command
          ->add_option("--params-file", set_files_,
                       "Add the set that this JSON file describes; may be repeated")
          ->type_name("FILE")
          ->allow_extra_args(false);
    }
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
      if (set_to_default() != nullptr && set_files_.size() != 1) throw CLI::RequiredError("--params");
    } catch (const CLI::ParseError& error) {
      std::ostringstream message;
      const int status = app_.exit(error, std::cout, message);
      std::cerr << without_keys(message.str());
      return status == 0 ? 0 : kCouldNotRun;
    }
    const CLI::App& command = *app_.get_subcommands().front();
    const CLI::Option* server = command.get_option_no_throw("--server");
    if (command.get_name() == "serve" || (server != nullptr && server->count() > 0)) require_grpc(argv);
    if (command.get_name() != "bench")
      forbid_core_dumps();  // Profilers need to read it, and its keys are thrown away.
    if (command.get_name() == "serve") {
      return serve([this] {
        complete_serve_options(*app_.get_subcommand("serve"));
        load_sets();
        return server_;
      });
    }
    load_sets();
    return chosen_() ? 0 : kSomeLineFailed;
  }

 private:
  // Where the command wants the name of its set, if --params has not given it.
  [[nodiscard]] std::string* set_to_default() const {
    const CLI::App* command = app_.get_subcommands().front();
    return set_names_.contains(command) && command->count("--params") == 0 ? set_names_.at(command) : nullptr;
  }

  void load_sets() const {
    for (const std::string& path : set_files_) {
      const SetInfo set = load_set_file(path);
      if (std::string* name = set_to_default()) *name = set.name;
    }
  }

  CLI::App& add(const std::string& name, const std::string& description,
                const std::function<bool()>& command) {
    return *app_.add_subcommand(name, description)->callback([this, command] { chosen_ = command; });
  }

  void add_set_option(CLI::App& command, std::string& set) {
    command
        .add_option("--params", set,
                    "The parameter set: see `warpside params`. Required, unless one --params-file gives it")
        ->type_name("SET");
    set_names_[&command] = &set;
  }

  // Returns the --server option.
  CLI::Option* add_job_options(CLI::App& command) {
    add_set_option(command, job_.set);
    return add_target_options(command);
  }

  CLI::Option* add_target_options(CLI::App& command) {
    CLI::Option* server = add_server_options(command, job_.target);
    add_time_option<std::chrono::seconds>(command, "--patience-s", job_.target.patience, 86'400,
                                          "How long to wait for a lost server (default: 30)")
        ->needs(server);
    for (CLI::Option* option : add_engine_options(command, job_.target.engine)) server->excludes(option);
    return server;
  }

  CLI::App& add_line_command(const std::string& name, const std::string& description,
                             const std::string& notes = "") {
    CLI::App& command = add(name, description, [this, name] {
      job_.operation = operations().at(name);
      return evaluate_lines(job_);
    });
    add_job_options(command);
    return *command.footer(notes + kStreamingHelp);
  }

  CLI::Option* add_bound_option(CLI::App& command) {
    return command
        .add_option("--bound", job_.bounds, "The most that an |exponent| may be: one, or one for each prime")
        ->type_name("B,...")
        ->delimiter(',')
        ->transform(decimal(0, kMaxExponent));
  }

  // Returns the --key-file option.
  CLI::Option* add_key_file_options(CLI::App& command) {
    CLI::Option* file = command.add_option("--key-file", key_file_.path,
                                           "Write a new file for `serve --keys`, and print PUBLIC");
    CLI::Option* allow =
        command.add_option("--allow", key_file_.allowed,
                           "Who may use the key: dns:NAME, uri:URI, cn:NAME or anonymous; may be repeated");
    allow->type_name("IDENTITY")->needs(file);
    command
        .add_flag("--hashed-only", key_file_.is_hashed_only,
                  "Let the key give only secrets that --shake256 has hashed")
        ->needs(file);
    return file->type_name("FILE")->needs(allow);
  }

  CLI::App& add_editing_command(const std::string& name, const std::string& description,
                                bool (*edit)(const KeyFileOptions&)) {
    CLI::App& command = add(name, description, [this, edit] { return edit(key_file_); });
    command.add_option("--key-file", key_file_.path, "The file to edit")->type_name("FILE")->required();
    command.add_option("identities", key_file_.allowed, "dns:NAME, uri:URI, cn:NAME or anonymous")
        ->type_name("IDENTITY")
        ->required();
    return command;
  }

  void add_held_key_commands() {
    CLI::App& import = add("import-key", "Read one private key; write it to a file for a server to hold",
                           [this] { return import_key(job_, key_file_); });
    add_set_option(import, job_.set);
    import.add_option("--format", key_file_.format, "How standard input holds the key")
        ->check(CLI::IsMember(std::vector<std::string>{"raw", "hex", "base64", "pem"}))
        ->required();
    add_key_file_options(import)->required();
    add_editing_command("allow", "Open a held key to these identities", allow);
    add_editing_command("revoke", "Close a held key to these identities", revoke)
        .footer("The exit status is 1 if the file did not list one of them. The others are still removed.");
    add_server_options(add("keys", "Print NAME SET PUBLIC for each held key that is open to you",
                           [this] { return print_held_keys(job_.target); }),
                       job_.target)
        ->required();
  }

  void add_load() {
    CLI::App& command = add("load", "Load a server, check its answers, and report rates and latencies",
                            [this] { return load(job_.target, load_); });
    add_server_options(command, job_.target)->required();
    command
        .add_option("--params", load_.mix, "The mix of calls; OPERATION is as for bench (default: derive)")
        ->type_name("SET[:OPERATION][=WEIGHT],...")
        ->delimiter(',')
        ->required();
    command
        .add_option("--rate", load_.rates,
                    "Open loop: calls a second, whatever the answers; a stage for each")
        ->type_name("N,...")
        ->delimiter(',')
        ->transform(decimal(1, 1'000'000));
    command
        .add_option("--concurrency", load_.concurrencies,
                    "Closed loop: calls in flight (default: enough to saturate)")
        ->type_name("N,...")
        ->delimiter(',')
        ->transform(decimal(1, 1 << 20))
        ->excludes("--rate");
    add_time_option<std::chrono::seconds>(command, "--seconds", load_.duration, 86'400,
                                          "The length of each stage (default: 10)")
        ->check(decimal(1, 86'400));
    add_time_option<std::chrono::milliseconds>(command, "--timeout-ms", load_.timeout, 86'400'000,
                                               "Each call's deadline (default: 10000); 0 for none");
    command.add_option("--call-size", load_.call_size, "Items in a call (default: 1)")
        ->transform(decimal(1, kMaxItemsPerCall));
    command.add_option("--key", load_.held_key, "Derive with this held key")->type_name("NAME");
    command.add_flag("--json", load_.json, "Print one JSON object");
    command.add_option("--plot", load_.plot, "Draw latency against rate")->type_name("FILE.svg");
  }

  void add_key_commands() {
    CLI::App& keygen = add("keygen", "Print fresh pairs PRIVATE PUBLIC", [this] {
      return key_file_.allowed.empty() ? generate_keys(job_) : generate_key_file(job_, key_file_);
    });
    add_job_options(keygen);
    keygen.add_option("--count", job_.count, "How many (default: 1)")
        ->transform(decimal(0, 1'000'000'000'000));
    add_key_file_options(keygen)->excludes("--count");

    add_line_command("pubkey", "Read PRIVATE; print PUBLIC");
    CLI::App& derive = add_line_command("derive", "Read PRIVATE PEER_PUBLIC; print SHARED");
    derive.add_flag("--shake256", job_.shake256,
                    "Print SHAKE256 of the secret, as highctidh's Python dh() does");
    auto* key = derive.add_option("--private-key-file", job_.private_key_file,
                                  "Use this hex key for every line; read only PEER_PUBLIC");
    key->type_name("FILE");
    derive.add_option("--peer", job_.peer, "Use this peer for every line; read only PRIVATE")
        ->type_name("PUBLIC")
        ->excludes(key);
    derive
        .add_option("--key", job_.held_key,
                    "Use this key of the server's for every line; read only PEER_PUBLIC")
        ->type_name("NAME")
        ->check(CLI::Validator(
            [](const std::string& name) { return name.empty() ? "the name is empty" : ""; }, ""))
        ->needs("--server")
        ->excludes(key)
        ->excludes("--peer");
    add_line_command("validate", "Read PUBLIC; print valid, or invalid: CAUSE",
                     "An invalid key counts as a failed line.\n");
  }

  void add_raw_actions() {
    const std::string notes =
        "Exponents are decimal, one for each ascending prime, with commas or spaces between them.\n"
        "Without CURVE they act on A = 0.\n";
    add_bound_option(add_line_command("act", "Read secret e1,e2,... [CURVE]; print CURVE",
                                      notes + "The bound is public: never compute it from secret vectors.\n"))
        ->required();
    add_line_command("act-public-vartime", "Read public e1,e2,... [CURVE]; print CURVE",
                     notes + "This skips the dummy steps of `act`, so its time reveals the exponents.\n");
    add_line_command("twist", "Read CURVE; print its quadratic twist, which has the coefficient -A");
  }

  CLI::App& add_chain_command(const std::string& name, Operation operation, const std::string& description) {
    CLI::App& command = add(name, description, [this, operation] {
      job_.operation = operation;
      return evaluate_chain_lines(job_, chain_);
    });
    command.add_option("--field", job_.set, "See `warpside fields`")->type_name("FIELD")->required();
    command.add_option("--degree", chain_.degree, "Of the walk, as a product such as 3^73*5^45")
        ->type_name("D")
        ->required();
    add_target_options(command);
    return *command.footer(std::string(kChainHelp) + kStreamingHelp);
  }

  void add_chain_commands() {
    CLI::App& fields = add("fields", "List the fields of isogeny chains",
                           [this] { return print_fields(job_.target, with_bases_); });
    add_server_options(fields, job_.target);
    fields.add_flag("--bases", with_bases_, "Print FIELD DEGREE BASIS for their fixed bases instead");
    CLI::App& chain = add_chain_command("chain", Operation::kChain,
                                        "Read BASIS SCALAR [POINTS]; print J_INVARIANT [IMAGES]");
    chain.add_flag("--codomain", chain_.codomain, "First print the codomain's coefficient A");
    CLI::App& dual = add_chain_command("dual", Operation::kDual,
                                       "Read BASIS SCALAR POINTS; print their images under the dual");
    for (CLI::App* command : {&chain, &dual})
      command->add_flag("--split-prime", chain_.split_prime, "Walk from a given basis one prime at a time");
    add_chain_command("compress", Operation::kCompress,
                      "Read SCALAR; print the compressed image of the field's other basis");
    add_chain_command("decompress", Operation::kDecompress, "Read a compressed basis; print BASIS");
  }

  void add_serve() {
    add_serve_options(*app_.add_subcommand("serve", "Serve gRPC until SIGINT or SIGTERM"), server_);
  }

  void add_params() {
    CLI::App& command = add("params", "List the parameter sets, or describe one",
                            [this] { return print_sets(job_.target, params_); });
    command.add_option("--params", params_.set, "Print this set's p, primes, groups, bounds and encodings")
        ->type_name("SET");
    command.add_flag("--json", params_.json, "Print those as a JSON object, or a list of one for each set");
    add_server_options(command, job_.target);
  }

  void add_convert() {
    CLI::App& command = add("convert", "Turn keys and curves into other forms, or into those of another set",
                            [this] { return convert_lines(convert_); });
    add_set_option(command, convert_.set);
    command.add_option("--kind", convert_.kind, "What each line holds")
        ->check(CLI::IsMember(std::vector<std::string>{"private-key", "curve"}))
        ->required();
    const CLI::Validator is_form = CLI::IsMember(convertible_forms()).description("");
    command
        .add_option("--from", convert_.from, "The form to read (default: hex; integers with only --to hex)")
        ->type_name("FORM")
        ->check(is_form);
    command.add_option("--to", convert_.to, "The form to print (default: hex)")
        ->type_name("FORM")
        ->check(is_form);
    command.add_option("--to-params", convert_.to_set, "Print for this set, which has the same prime")
        ->type_name("SET");
    command.footer(std::string(kFormsHelp) + kStreamingHelp);
  }

  void add_bench() {
    CLI::App& command = add("bench", "Time an operation on fresh keys, and check its results", [this] {
      job_.operation = operations().at(bench_.operation_name);
      return bench(job_, bench_);
    });
    CLI::Option* server = add_job_options(command);
    command.remove_option(command.get_option("--patience-s"));  // A timing with an outage in it is worthless.
    command.add_option("--operation", bench_.operation_name, "What to time")
        ->check(CLI::IsMember(operations()))
        ->capture_default_str();
    command.add_option("--jobs", bench_.jobs, "How many (default: 256)")->transform(decimal(1, 10'000'000));
    add_bound_option(command);
    command.add_option("--call-size", bench_.call_size, "Jobs in a call (default: a batch for every worker)")
        ->transform(decimal(1, kMaxItemsPerCall));
    command
        .add_option("--concurrency", bench_.concurrency,
                    "Calls in flight (default: four batches for every worker)")
        ->transform(decimal(1, 1 << 20));
    command
        .add_flag("--operations", bench_.count_operations,
                  "Also count multiplications and squarings for a job")
        ->excludes(server);
    command.add_flag("--same-key", bench_.same_key, "Give every job the same private key or vector");
    command.add_flag("--json", bench_.json, "Print one JSON object");
  }

  CLI::App app_{"Evaluates constant-time CSIDH group actions in batches, on GPUs and CPUs.", "warpside"};
  std::function<bool()> chosen_;
  std::vector<std::string> set_files_;
  std::map<const CLI::App*, std::string*> set_names_;
  ServerOptions server_;
  JobOptions job_;
  BenchOptions bench_;
  ParamsOptions params_;
  ConvertOptions convert_;
  ChainOptions chain_;
  bool with_bases_ = false;
  KeyFileOptions key_file_;
  LoadOptions load_;
};

}  // namespace
}  // namespace warpside::cli

int main(int argc, char** argv) {
  warpside::cli::exit_when_resources_run_out();
  try {
    return warpside::cli::CommandLine(argc > 1 ? argv[1] : "").run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "warpside: " << warpside::cli::cause_of(error) << '\n';
    return warpside::cli::kCouldNotRun;
  }
}
