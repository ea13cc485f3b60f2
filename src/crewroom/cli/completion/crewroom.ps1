Register-ArgumentCompleter -Native -CommandName crewroom, crewroom.exe -ScriptBlock {
    param($word, $command, $cursor)
    # The command's own text lacks the spaces that were typed after it.
    $length = $cursor - $command.Extent.StartOffset
    $line = $command.Extent.Text.PadRight($length).Substring(0, $length)
    $kind, $offers = $line | & $command.GetCommandName() completion powershell --line 2>$null
    # Given nothing, PowerShell offers paths.
    if ($kind -eq 'words' -and -not $offers) { return '' }
    foreach ($offer in $offers) {
        $text, $about = $offer -split "`t", 2
        if (-not $about) { $about = $text }
        [System.Management.Automation.CompletionResult]::new($text, $text, 'ParameterValue', $about)
    }
}
