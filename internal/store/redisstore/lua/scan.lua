-- Request: {p, detail, first ordinal, limit}.
-- Reply: for each page, {cards, ledgers, each ordinal's messages} as far as detail goes.
return serve(function(p, request)
  local detail, ordinal = request[2], request[3]
  local stop, pages = math.min(sizeOf(p), ordinal + request[4]), {}
  while ordinal < stop do
    local key, from = page(p, 'cards:', ordinal)
    local count = math.min(PAGE - from, stop - ordinal)
    local ledgers, messages = {}, {}
    if detail >= WITH_LEDGER then
      ledgers = call('LRANGE', (page(p, 'ledgers:', ordinal)), from, from + count - 1)
    end
    if detail >= WITH_MESSAGES then
      for i = 1, count do messages[i] = messagesOf(p, call('HKEYS', p .. 'mail:' .. (ordinal + i - 1))) end
    end
    pages[#pages + 1] = {call('LRANGE', key, from, from + count - 1), ledgers, messages}
    ordinal = ordinal + count
  end
  return pages
end)
