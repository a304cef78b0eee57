// What the page and the engine say to each other. `src/protocol.rs` explains each message.

export type Pair = [number, number];
export type Rgb = [number, number, number];
export type Format = "map" | "hgts" | "bsp" | "site";
export type Mode = "walking" | "fighting" | "menu" | "exploring";

export interface Message { severity: "note" | "warning" | "error"; text: string }
export interface Colour { rgb: Rgb; meaning: string; height: number | null; texture: string; yaw: number | null; solid: boolean }
export interface Stroke { storey: number; ends: [Pair, Pair]; width: number; erases: boolean; colour: Rgb | null }
export interface Room { storey: number; at: Pair; name: string; kind: string }
export interface Draft {
  colours: Colour[]; strokes: Stroke[]; rooms: Room[];
  scale: number | null; metres: number | null; wallHeight: number | null; threshold: number | null; floor: number | null; page: number | null;
  walls: string; openSky: boolean; ruin: boolean | null;
}

/** One of the user's files. */
export interface Kept { name: string; batch: number; blob: Blob }

export type Order =
  | { kind: "file"; name: string; batch: number }
  | { kind: "open"; level: string | null; fresh: number | null; drafts: Record<string, Draft>; alone?: boolean }
  | { kind: "pageFile"; name: string }
  | { kind: "join"; name: string; password: string }
  | { kind: "say"; line: string }
  | { kind: "kept"; ok: boolean }
  | { kind: "touch"; control: string; down: boolean }
  | { kind: "textSize"; pixels: number }
  | { kind: "revise"; draft: Draft }
  | { kind: "export"; format: Format }
  | { kind: "bench"; width: number; height: number }
  | { kind: "frame"; seconds: number; width: number; height: number }
  | { kind: "key"; code: string; down: boolean }
  | { kind: "text"; letter: string }
  | { kind: "look" | "point" | "stick"; x: number; y: number }
  | { kind: "wheel"; notches: number }
  | { kind: "settings" | "savedGame" | "fetched" | "datagram" | "exchange" | "swatches" | "blur" | "focus" | "explore" };

/** To the worker: an order for the engine, or something for the worker itself. */
export type Post =
  | (Order & { blob?: Blob })
  | { kind: "start"; module: WebAssembly.Module; canvas: OffscreenCanvas }
  | { kind: "size"; width: number; height: number };

export type News = { bytes: ArrayBuffer } & (
  | { kind: "progress"; doing: string; done: number }
  | { kind: "opened"; level: string; levels: string[]; formats: Format[]; isBuilt: boolean }
  | { kind: "finished"; messages: Message[] }
  | { kind: "plan"; level: string; draft: Draft; frames: [Pair, Pair][]; files: string[] }
  | { kind: "sheet"; storey: number; understood: boolean; width: number }
  | { kind: "built"; scale: number; rooms: Room[] }
  | { kind: "swatches"; names: string[]; width: number }
  | { kind: "download"; name: string }
  | { kind: "timing"; mean: number; p99: number; cold: number; converting: number; frames: number }
  | { kind: "picture"; width: number }
  | { kind: "sound"; rate: number }
  | { kind: "status"; mode: Mode; eye: Rgb; yaw: number; caption: string; spot: [number, Pair] | null }
  | { kind: "load"; level: string }
  | { kind: "keep"; key: string; text: string }
  | { kind: "recall"; key: string }
  | { kind: "fetch"; name: string }
  | { kind: "refused"; why: string; wantsPassword: boolean }
  | { kind: "line"; name: string | null; text: string; isPassing: boolean }
  | { kind: "players"; names: string[] }
  | { kind: "tags"; tags: { name: string; at: Pair }[] }
  | { kind: "screenshot" | "fullScreen" | "needsPlans" | "datagram" | "chat" }
  | { kind: "fault"; cause: string }
);

export type NewsOf<Kind> = News & { kind: Kind };
