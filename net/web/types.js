// What the host sends, for the type checker: no browser loads this file.
// tests/net/web/test_types.py holds it to what farkle/words and net/web really send.

/** @typedef {{spans: {text: string, role: string}[]}} Line */
/** @typedef {{face: number, mood: string, label: string, key: string, letter: string, name: string}} Die */
/** @typedef {{headline: Line, dice: Die[], stake: number | null, kept: number[][]}} Throw */
/** @typedef {{line: Line, command: string | null, label: string}} Preview */
/** @typedef {{key: string, risk: number, keep: Preview, bank: Preview}} Pick */
/** @typedef {{turn: number | null, text: string, lost: boolean, points: number, note: string}} Cell */
/** @typedef {{prompt: string, letters: string[], fewest: number, faces: number[]}} NextThrow */
/** @typedef {{name: string, about: string, target: string, rules: string}} OfferedRules */
/** @typedef {{names: string[], known: string[], sets: OfferedRules[]}} SetUp */
/** @typedef {{label: string, title: string, cells: (Cell | null)[]}} Row */

/**
 * @typedef {object} Facts from files.py
 * @property {number} version
 * @property {Record<number, string>} faces
 * @property {Record<number, string>} notation
 * @property {string} letters
 * @property {number} longest_name
 * @property {number} longest_chat
 * @property {number} token_bytes
 * @property {number} code_length
 * @property {Record<string, string>} meant
 * @property {number[]} retry_delays
 * @property {number} answer_time
 * @property {number} return_time
 * @property {number} greeting_time
 * @property {string} who_is_playing
 * @property {string} connection_lost
 * @property {number} hurry
 * @property {number} key_length
 * @property {Record<string, string>} refusals
 * @property {Record<string, number>} retry_after
 * @property {Record<string, number>} door_delays
 * @property {string[]} no_table
 * @property {string} table_removed
 * @property {string} not_let_in_yet
 */

/**
 * @typedef {object} Card
 * @property {string} title
 * @property {{name: string, dice: number[], pays: string}[]} hands
 * @property {{count: number, pays: string[]}[]} alike
 * @property {string[]} sentences
 */

/**
 * @typedef {object} Standing
 * @property {string} name
 * @property {number} score
 * @property {[number, number]} bar
 * @property {number | null} place
 * @property {boolean} playing
 * @property {boolean} winner
 * @property {boolean} left
 * @property {string} note
 * @property {string[]} notes
 */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {"lobby" | "wait" | "pick" | "offer" | "throw" | "enter" | "over"} phase
 * @property {boolean} my_move
 * @property {number} my_turn
 * @property {boolean} between_games
 * @property {Line} status
 * @property {{command: string}[]} buttons
 * @property {Standing[]} players
 * @property {number} number
 * @property {number} goal
 * @property {Throw | null} throw
 * @property {Pick[]} picks
 * @property {Preview[]} offer
 * @property {number[]} order
 * @property {Row[]} sheet
 * @property {Line[]} ending
 * @property {number[]} podium
 * @property {Line[]} next_game
 */

/** @typedef {{label: string, command: Request | null, about?: string, main?: boolean, sure?: string}} Control */
/** @typedef {{text: string, controls: Control[]}} ControlRow */
/** @typedef {{name: string, about: string, command: Request}} Choice */
/** @typedef {{asking: ControlRow[], first: Control[], switches: Control[], people: ControlRow[]}} Controls */
/** @typedef {{title: string, about: string, targets: Control[], rules: Choice[], chosen: string, bots: Choice[]}} NextGame */

/**
 * @typedef {object} Room
 * @property {string} game
 * @property {string} round
 * @property {boolean} scoring
 * @property {string[]} resting the buttons that stay in place between a player's turns
 * @property {string} notice the latest, on a score sheet
 * @property {boolean} paused
 * @property {boolean} thrown
 * @property {number | null} clock
 * @property {string} kept says how long a server keeps a table that nobody visits; empty on the LAN
 * @property {boolean} download there is a finished game
 */

/**
 * Everything on show. An `update` carries the parts that have changed.
 * @typedef {object} Scene
 * @property {View} view
 * @property {Room} room
 * @property {{name: string, seat: number | null, wants_seat: boolean, watcher: boolean}} me
 * @property {{text: string, dice: boolean[], progress: number | null} | null} hint
 * @property {Record<string, Line>} refusals why each pick that is not offered can't be made
 * @property {{others: string, votes: string[]}} lobby
 * @property {Controls | null} controls only for a co-host
 * @property {NextGame | null} next_game
 * @property {{target: string, throw: NextThrow | null, set_up: SetUp | null} | null} sheet
 * @property {Card} card
 * @property {{call: string, farkle: [number, number] | null}} race
 * @property {string[]} review
 * @property {{count: number, ordinary: string, offers: Record<string, string>} | null} dice_choice null without a seat
 * @property {string[] | null} my_dice null too without a seat
 * @property {{url: string, modules: string[], by_hand: Line} | null} invite
 */

/** @typedef {{title: string, players: number, scoring: boolean}} JoinForm */

/**
 * @typedef {({type: "sign"} & JoinForm)
 *   | {type: "welcome", timeout: number}
 *   | {type: "refused", reason: string, text?: string, asking?: boolean}
 *   | {type: "update", parts: Partial<Scene>}
 *   | {type: "log", run: string, lines: [number, Line][]}
 *   | {type: "receipt", request: string, refusal: string}
 *   | {type: "moved", url: string, name: string, token: string, watch?: boolean}
 *   | {type: "save", name: string, text: string}
 *   | {type: "note", text: string, warning?: boolean}
 *   | {type: "rejected", text: string}
 *   | {type: "ping", id: number}
 *   | {type: "bye"}} Message
 */

/** @typedef {{type: string, [field: string]: unknown}} Request */
/** @typedef {{game: string, number: number}} Screen */

export {};
