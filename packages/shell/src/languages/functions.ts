import { isListed } from "../programs/options.ts";

/**
 * What a library function does with its arguments. `write`, `remove` and `directory` concern the first;
 * `copy` and `move` go from the first to the second; `all` changes each, and `removeAll` removes each;
 * `path` joins them.
 */
export type Behaviour =
  | "open"
  | "read"
  | "write"
  | "remove"
  | "directory"
  | "copy"
  | "move"
  | "link"
  | "all"
  | "removeAll"
  | "run"
  | "evaluate"
  | "path"
  | "module"
  | "pure";

// A name with a dot needs its module, because alone it means something else, as `replace` and `remove` do on strings
// and lists. Names of all the languages share one table.
const FUNCTIONS: [Behaviour, string][] = [
  ["open", "open openSync fopen sysopen File.new FileIO ZipFile TarFile GzipFile"],
  [
    "read",
    "readFileSync readFile createReadStream read_text read_bytes File.read IO.read File.readlines IO.readlines File.foreach File.binread file_get_contents readfile readTextFile readTextFileSync Bun.file load_file read_csv read_json read_excel read_parquet loadtxt load_dotenv dotenv.config loadEnvFile dotenv_values parse_ini_file",
  ],
  [
    "write",
    "writeFileSync writeFile appendFileSync appendFile createWriteStream truncateSync truncate write_text write_bytes touch File.write IO.write File.binwrite file_put_contents writeTextFile writeTextFileSync Bun.write outputFileSync writeJsonSync chmodSync chownSync utimesSync os.chmod os.chown os.utime fs.chmod promises.chmod to_csv to_json to_excel to_parquet to_pickle savefig savetxt mkfifo spew write_file set_key",
  ],
  [
    "remove",
    "rmSync rm unlinkSync rmdirSync rmdir rmtree remove_tree os.remove removedirs removeSync Deno.remove rm_rf rm_r rm_f remove_entry emptyDirSync",
  ],
  ["directory", "mkdirSync mkdir makedirs mkdir_p make_path mkpath ensureDirSync"],
  [
    "copy",
    "copyFileSync copyFile cpSync cp cp_r copySync copyfile shutil.copy copy2 copytree FileUtils.copy Copy.copy copy_file unpack_archive urlretrieve",
  ],
  [
    "move",
    "renameSync os.rename fs.rename promises.rename File.rename Deno.rename renames os.replace shutil.move Copy.move moveSync mv",
  ],
  ["link", "symlinkSync linkSync symlink os.link fs.link ln_s ln_sf"],
  ["all", "chmod chown utime"],
  ["removeAll", "unlink File.delete"],
  [
    "run",
    "system os.popen popen Popen subprocess.run subprocess.call check_call check_output getoutput execSync execFileSync execFile spawnSync spawn child_process.exec shell_exec passthru os.execute",
  ],
  ["evaluate", "eval Function"],
  [
    "path",
    "Path PurePath PosixPath Pathname Pathname.new path.join path.resolve File.join joinpath abspath realpath normpath expanduser expand_path str String fspath",
  ],
  ["module", "require __import__ import import_module"],
];

// Called with no module before them.
const BARE: [Behaviour, string][] = [
  ["remove", "remove"],
  ["copy", "copy"],
  ["move", "rename move"],
  ["link", "link"],
  ["run", "exec run call"],
  ["path", "join resolve"],
];

const PURE_MODULES =
  "JSON json Math math Object Array Number console re itertools functools collections datetime Date time random statistics string textwrap hashlib base64 platform ast yaml YAML tomllib csv struct uuid Buffer util pprint Promise path sysconfig decimal unicodedata difflib";

const PURE_NAMES =
  "print println printf sprintf puts p pp say echo var_dump print_r die warn exit len length size count range sorted sort reversed reverse enumerate zip map filter reduce sum min max abs round int float bool list dict set tuple type isinstance hasattr dir repr format hex bin ord chr any all next iter vars help divmod pow " +
  "if elsif elif unless while until for foreach switch catch return in not and or with as function async await typeof new my use assert lambda else defined scalar " +
  "read readline readlines write writelines close flush seek tell split splitlines rsplit strip lstrip rstrip trim trimEnd chomp replace replaceAll sub gsub join lower upper uc lc toLowerCase toUpperCase startswith endswith startsWith endsWith find findall finditer search match matchAll test group groups includes indexOf index slice substr substring padStart padEnd ljust rjust repeat concat encode decode toString toFixed toISOString isoformat strftime " +
  "title capitalize partition rpartition zfill isdigit isalpha removeprefix removesuffix rfind rindex charAt lastIndexOf findIndex localeCompare fill splice unshift union intersection difference " +
  "get keys values items entries has add append extend insert pop push shift update setdefault forEach each each_line flatMap flat some every first last select lines to_s to_i inspect then at most_common hexdigest digest createHash load loads dump dumps safe_load parse stringify json_decode json_encode strlen implode explode " +
  "exists existsSync exist is_file is_dir isfile isdir isFile isDirectory stat statSync lstatSync getsize access accessSync listdir readdirSync readdir scandir iterdir walk glob rglob getcwd cwd getenv relative_to with_suffix resolve version Counter defaultdict Set Map Error RegExp URL Date Number Boolean parseInt parseFloat on log cpus homedir namelist " +
  "head tail describe unique nunique value_counts signature getsource getdoc";

/** What a function does, by its name and the name before the dot; undefined if it is not known. */
export function behaviourOf(name: string, owner: string | undefined): Behaviour | undefined {
  const isOwn = ([, names]: [Behaviour, string]): boolean => isListed(name, names);
  const found =
    FUNCTIONS.find(([, names]) => isListed(`${owner}.${name}`, names)) ??
    (owner === undefined ? BARE.find(isOwn) : undefined) ??
    FUNCTIONS.find(isOwn);
  if (found) return found[0];
  return isListed(name, PURE_NAMES) || isListed(owner ?? "", PURE_MODULES) ? "pure" : undefined;
}

/** The methods of a path object that differ from the functions of the same name. */
export function methodBehaviour(name: string): Behaviour | undefined {
  if (isListed(name, "rename replace")) return "move";
  if (isListed(name, "write chmod symlink_to hardlink_to")) return "write";
  if (isListed(name, "unlink delete")) return "remove";
  return isListed(name, "resolve absolute") ? "path" : undefined;
}
