import { expect, it } from "vitest";
import { modelsFolder } from "../../../settings/folders.js";
import { readerIn } from "../process/engines.js";
import { READER } from "../pull/pins.js";
import { isForeign } from "./language.js";

const { encode } = await readerIn(modelsFolder(), READER, "int8");

it.each([
  "Mein Paket ist noch immer nicht angekommen, und niemand antwortet auf meine Nachrichten.",
  "Bonjour, j'ai été débité deux fois pour la même commande et je voudrais un remboursement.",
  "Hola, mi pedido todavía no ha llegado y necesito saber dónde está ahora mismo.",
  "Мой заказ до сих пор не пришёл, верните мне деньги.",
  "我的包裹到现在还没有送到，请尽快给我退款。",
  "注文した商品がまだ届いていません。返金してください。",
])("takes %s for another language", (text) => {
  expect(isForeign([text], encode)).toBe(true);
});

it.each([
  ["English", ["My parcel has still not arrived, and nobody answers my messages."]],
  ["a short text", ["Danke schön!"]],
  ["a command", ["kubectl delete pod --namespace=prod --all && git push origin main --force"]],
  ["code", ["const total = items.reduce((sum, item) => sum + item.price, 0);\nreturn { total, currency };"]],
  ["a record's values", ["San José", "Los Angeles", "paypal", "Laptop", "cancelado", "Rio de Janeiro", "gift card"]],
  ["English with foreign names", ["Please book the Hôtel de la Gare near Château-Thierry for two nights in June."]],
])("is quiet on %s", (_, texts) => {
  expect(isForeign(texts, encode)).toBe(false);
});
